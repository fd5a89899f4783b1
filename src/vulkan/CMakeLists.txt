# Only the headers: the loader is opened at run time, if at all.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)

vkmr_library(vulkan
  SOURCES buffer.cpp cache_file.cpp ceilings.cpp commands.cpp device.cpp driver.cpp gpu_engine.cpp
          instance.cpp loaders.cpp pipelines.cpp platform.cpp reduction_plan.cpp ring.cpp
          ring_queue.cpp self_test.cpp sizing.cpp slice.cpp slot.cpp spirv.cpp staging_queue.cpp
          step.cpp timestamps.cpp uplink.cpp workshop.cpp
  USES vkmr_engine vkmr_shaders ${CMAKE_DL_LIBS})
target_include_directories(vkmr_vulkan SYSTEM PRIVATE "${VULKAN_HEADERS}")
