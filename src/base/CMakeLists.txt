vkmr_library(base
  SOURCES base64.cpp error.cpp format.cpp hex.cpp json.cpp task_group.cpp text.cpp
  USES fmt::fmt-header-only Threads::Threads)
find_path(VKMR_RAPIDJSON_HEADERS rapidjson/reader.h REQUIRED)
target_include_directories(vkmr_base SYSTEM PRIVATE "${VKMR_RAPIDJSON_HEADERS}")
target_compile_definitions(vkmr_base PUBLIC VKMR_VERSION="${PROJECT_VERSION}")
