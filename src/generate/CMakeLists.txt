vkmr_library(generate
  SOURCES lagged_fibonacci.cpp line_block.cpp random_lines.cpp tile.cpp
  USES vkmr_os)
# std::sqrt is then one instruction, and no reason to load libm.
target_compile_options(vkmr_generate PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-math-errno>)
