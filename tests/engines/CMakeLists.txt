# Each kernel has a test of its own, which shows as skipped if this processor cannot run it.
get_target_property(kernels vkmr_hash KERNELS)
list(REMOVE_DUPLICATES kernels)
set(elsewhere *vulkan*)
foreach(kernel ${kernels})
  vkmr_cases(kernel_${kernel} engines */cpu_${kernel}_*)
  string(APPEND elsewhere :*/cpu_${kernel}_*)
endforeach()
# These are slow under an emulator, where they would show nothing new.
vkmr_cases(default_cpu engines */cpu_bitcoin:*/cpu_rfc6962:*/cpu_bittorrent)
vkmr_cases(default_cpu_keccak engines */cpu_keccak:*/cpu_openzeppelin)
vkmr_cases(queues engines Queues.*)
string(APPEND elsewhere :*/cpu_bitcoin:*/cpu_rfc6962:*/cpu_bittorrent:*/cpu_keccak:*/cpu_openzeppelin:Queues.*)

vkmr_test(engines
  FOLDERS engines bench
  USES vkmr_bench vkmr_dataset vkmr_job
  FILTER -${elsewhere})

# vulkan_conformance(NAME FILTER [VARIABLE=VALUE...]) runs Vulkan cases under the validation layer.
function(vulkan_conformance name filter)
  vkmr_cases(${name} engines Driver.*:${filter})
  vkmr_validate(${name} ${ARGN})
endfunction()

# On the best device. Without a GPU that is lavapipe, with subgroups of 8.
vulkan_conformance(vulkan_bitcoin *vulkan_bitcoin*)
vulkan_conformance(vulkan_rfc6962 *vulkan_rfc6962*)
vulkan_conformance(vulkan_bittorrent *vulkan_bittorrent*)
vulkan_conformance(vulkan_keccak *vulkan_keccak*)
vulkan_conformance(vulkan_openzeppelin *vulkan_openzeppelin*)
foreach(lanes 4 16)
  math(EXPR bits "32 * ${lanes}")
  # Mesa's shader cache would give code for one width to another. Lavapipe needs no uploads, so the
  # checks across submits can be on.
  vulkan_conformance(lavapipe_${lanes}_lanes *vulkan_bitcoin_subgroup
    VK_ICD_FILENAMES=${lavapipe} LP_NATIVE_VECTOR_WIDTH=${bits}
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache-${lanes}-lanes"
    VK_LAYER_SYNCVAL_SUBMIT_TIME_VALIDATION=1)
  set_property(TEST lavapipe_${lanes}_lanes PROPERTY DISABLED $<NOT:$<BOOL:${lavapipe}>>)
endforeach()

if(TARGET compile_shaders)
  add_test(NAME deck_shaders
           COMMAND "${PROJECT_SOURCE_DIR}/tools/shader-stats.sh" "${PROJECT_BINARY_DIR}")
  set_property(TEST deck_shaders PROPERTY SKIP_RETURN_CODE 77)
endif()
