vkmr_library(log
  SOURCES entry_bundle.cpp http_files.cpp keys.cpp log_files.cpp log_source.cpp
          public_key.cpp signed_message.cpp signers.cpp tiled_log.cpp
  USES vkmr_archive vkmr_formats)
target_link_libraries(vkmr_log PRIVATE ${CMAKE_DL_LIBS})

# These two are opened at run time.
if(NOT WIN32)
  vkmr_use(vkmr_log CRYPTO openssl/evp.h)
  vkmr_use(vkmr_log CURL curl/curl.h)
endif()
