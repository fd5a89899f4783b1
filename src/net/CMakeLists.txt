vkmr_library(net SOURCES connection.cpp http_client.cpp USES vkmr_archive)

# libcurl is opened at run time.
if(NOT WIN32)
  vkmr_use(vkmr_net CURL curl/curl.h)
endif()
