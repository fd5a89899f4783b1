vkmr_library(engine
  SOURCES engine.cpp leaves.cpp many_trees.cpp cpu/cpu_engine.cpp
          cross_check/cross_check.cpp reference/reference_engine.cpp
  USES vkmr_input vkmr_tree)
add_subdirectory(vulkan)
vkmr_library(auto SOURCES auto/auto_engine.cpp auto/gpu_opening.cpp USES vkmr_vulkan)
