vkmr_library(log
  SOURCES checkpoint_signer.cpp entry_bundle.cpp keys.cpp log_files.cpp log_source.cpp
          private_key.cpp public_key.cpp signed_message.cpp signers.cpp tiled_log.cpp
  USES vkmr_formats vkmr_net)
target_link_libraries(vkmr_log PRIVATE ${CMAKE_DL_LIBS})

# libcrypto is opened at run time.
if(NOT WIN32)
  vkmr_use(vkmr_log CRYPTO openssl/evp.h)
endif()
