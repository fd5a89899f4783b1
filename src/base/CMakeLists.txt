vkmr_library(base
  SOURCES base64.cpp error.cpp format.cpp hex.cpp ordered_tasks.cpp task_group.cpp text.cpp
  USES fmt::fmt-header-only Threads::Threads)
target_compile_definitions(vkmr_base PUBLIC VKMR_VERSION="${PROJECT_VERSION}")
