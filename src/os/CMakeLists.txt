if(WIN32)
  set(system_sources beneath_windows.cpp file_windows.cpp folder_windows.cpp process_windows.cpp replace_windows.cpp
                     win32.cpp)
else()
  set(system_sources beneath_posix.cpp file_posix.cpp folder_posix.cpp process_posix.cpp replace_posix.cpp
                     shared_library.cpp)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND system_sources drivers_linux.cpp)
else()
  list(APPEND system_sources drivers_other.cpp)
endif()

vkmr_library(os
  SOURCES block_writer.cpp cpu_features.cpp cpu_quota.cpp file.cpp machine.cpp signal_delay.cpp
          threads.cpp ${system_sources}
  USES vkmr_base)
