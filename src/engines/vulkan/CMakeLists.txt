# Only the headers: the loader is opened at run time, if at all.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)

vkmr_library(vulkan
  SOURCES api/buffer.cpp api/cache_file.cpp api/commands.cpp api/device.cpp api/instance.cpp
          api/pipelines.cpp feed/ring.cpp feed/ring_queue.cpp feed/uploader.cpp
          compute/reduction_plan.cpp compute/scheduler.cpp compute/slice.cpp compute/step.cpp
          compute/device_resources.cpp ceilings.cpp gpu_engine.cpp platform.cpp small_runs.cpp
  USES vkmr_engine vkmr_shaders ${CMAKE_DL_LIBS})
target_include_directories(vkmr_vulkan SYSTEM PRIVATE "${VULKAN_HEADERS}")
