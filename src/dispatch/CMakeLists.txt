vkmr_library(dispatch SOURCES auto_engine.cpp cross_check.cpp find_gpu.cpp select_engine.cpp
             USES vkmr_cpu vkmr_reference vkmr_vulkan)
