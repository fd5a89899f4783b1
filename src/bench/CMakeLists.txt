vkmr_library(bench SOURCES bench.cpp cpu_ceilings.cpp piped_lines.cpp
             USES vkmr_generate vkmr_vulkan)
