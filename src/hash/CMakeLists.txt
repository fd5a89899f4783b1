vkmr_library(hash
  SOURCES digest.cpp digest_list.cpp hasher.cpp keccak/hasher.cpp keccak/plain.cpp
          sha256/constants.cpp sha256/hasher.cpp sha256/kernel.cpp
          sha256/known_answers.cpp sha256/length_order.cpp sha256/plain.cpp sha256/stream.cpp
  USES vkmr_os)

if(VKMR_SANITIZE)
  # These checks on every use of a local array would make unrolled rounds slow to compile.
  # Accesses to the callers' memory stay checked.
  set(fewer_checks -fno-sanitize=null,alignment,object-size,pointer-overflow)
  if(VKMR_SANITIZE MATCHES address)
    list(APPEND fewer_checks -fno-sanitize-address-use-after-scope)
  endif()
endif()

# add_kernel(FILE flag...) builds one kernel. No other file gets its instruction set, so the
# program starts on any processor. MSVC compiles intrinsics without flags.
function(add_kernel source)
  target_sources(vkmr_hash PRIVATE ${source})
  get_filename_component(name ${source} NAME_WE)
  set_property(TARGET vkmr_hash APPEND PROPERTY KERNELS ${name})
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
    # Optimised in every build type, so that no inline function is left for the linker to share.
    # Vectorising the bookkeeping of a few lanes would only take vector ports from the rounds.
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS
      -O2 -fno-tree-vectorize -fno-tree-slp-vectorize ${fewer_checks} ${ARGN})
  endif()
endfunction()

add_kernel(keccak/portable.cpp)
add_kernel(sha256/portable.cpp)

string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
if(processor MATCHES "^(x86_64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # On Windows, GCC does not align the stack for the wide registers that it stores there.
    set(stack_workaround -Wa,-muse-unaligned-vector-move)
  endif()
  add_kernel(keccak/avx2.cpp -mavx2 ${stack_workaround})
  add_kernel(keccak/avx512.cpp -mavx512f ${stack_workaround})
  add_kernel(sha256/avx2.cpp -mavx2 -ftree-vectorize ${stack_workaround})
  add_kernel(sha256/avx512.cpp -mavx512f -mavx512bw -mavx512vl -ftree-vectorize ${stack_workaround})
  add_kernel(sha256/sha_ni.cpp -msse4.1 -msha)
  target_compile_definitions(vkmr_hash PRIVATE VKMR_X86_KERNELS)
elseif(processor MATCHES "^(aarch64|arm64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_kernel(sha256/armv8.cpp -march=armv8-a+crypto)
  target_compile_definitions(vkmr_hash PRIVATE VKMR_ARM_KERNELS)
endif()
