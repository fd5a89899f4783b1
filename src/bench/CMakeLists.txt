vkmr_library(bench SOURCES bench.cpp cpu_ceilings.cpp
             USES vkmr_generate vkmr_vulkan)
