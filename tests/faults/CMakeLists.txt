if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()

if(VKMR_SANITIZE MATCHES address)
  add_library(vkmr_driver_leaks OBJECT driver_leaks.cpp)
  target_link_libraries(vkmr_vulkan INTERFACE $<TARGET_OBJECTS:vkmr_driver_leaks>)
endif()

add_library(vkmr_fault_layer SHARED layer.cpp)
target_include_directories(vkmr_fault_layer PRIVATE .. "${PROJECT_SOURCE_DIR}/src")
target_include_directories(vkmr_fault_layer SYSTEM PUBLIC "${VULKAN_HEADERS}")
target_compile_options(vkmr_fault_layer PRIVATE -O0)
file(GENERATE OUTPUT vulkan/explicit_layer.d/vkmr_faults.json INPUT layer.json.in)

add_library(vkmr_io_shim MODULE io_shim.cpp)
target_link_libraries(vkmr_io_shim PRIVATE ${CMAKE_DL_LIBS})
# It is called before a sanitizer has started.
target_compile_options(vkmr_io_shim PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(vkmr_io_shim PRIVATE -fno-sanitize=all)

add_library(vkmr_crashing_driver MODULE crashing_driver.cpp)
target_compile_options(vkmr_crashing_driver PRIVATE -fno-sanitize=all)
target_link_options(vkmr_crashing_driver PRIVATE -fno-sanitize=all)

vkmr_test(faults
  SOURCES device_faults_test.cpp exit_test.cpp io_test.cpp limits_test.cpp
          other_devices_test.cpp start_up_test.cpp states_test.cpp trees_test.cpp
          ../engines/samples.cpp
  USES vkmr_job vkmr_fault_layer
  FILTER */cpu:Exit.*:Limit.*:Saving.*:SavingTrees.*:ChangedText.*:TemporaryFolder.*)
target_compile_definitions(faults_test PRIVATE
  VKMR_IO_SHIM="$<TARGET_FILE:vkmr_io_shim>" VKMR_SANITIZERS="${VKMR_SANITIZE}"
  VKMR_CRASHING_DRIVER="$<TARGET_FILE:vkmr_crashing_driver>")
add_dependencies(faults_test vkmr rndm strm vkmr_crashing_driver vkmr_io_shim)
vkmr_cases(faults_as_root faults SavingAsRoot.*)

# Older loaders stack layers in the order that they find them, so ours comes last.
set(system_folders /usr/local/share:/usr/share)
set(over_lavapipe "XDG_DATA_DIRS=${system_folders}:${CMAKE_CURRENT_BINARY_DIR}"
                  "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache" NODEVICE_SELECT=1
                  VK_ICD_FILENAMES=${lavapipe})

# layer_cases(NAME PROGRAM FILTER) runs cases over the layer. Without lavapipe they show as disabled.
function(layer_cases name program filter)
  vkmr_cases(${name} ${program} ${filter})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    ${over_lavapipe} VK_INSTANCE_LAYERS=VK_LAYER_VKMR_faults)
  set_property(TEST ${name} PROPERTY DISABLED $<NOT:$<BOOL:${lavapipe}>>)
endfunction()

layer_cases(faults_every_call faults *Sweep.OneRefusedCall/overlapped)
layer_cases(faults_every_call_timed faults *Sweep.OneRefusedCall/timed)
layer_cases(faults_every_submit faults *Sweep.*:-*Sweep.OneRefusedCall/*)
layer_cases(faults_device faults SelfTest.*:Layer.*:Auto.*:DeviceFault.*:GpuEngine.*)
layer_cases(faults_start_up faults PipelineCache.*:MissingVulkan.*:LyingDriver.*)
layer_cases(faults_io_vulkan faults */vulkan)
if(NOT VKMR_SANITIZE) # Sanitizers need terabytes of addresses, and report crashes themselves.
  layer_cases(faults_drivers faults UnsoundDriver.*:DriverTrial.*)
  vkmr_cases(peak_memory faults PeakMemory.*)
endif()

set(validated ${over_lavapipe} VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_VKMR_faults)
layer_cases(other_devices faults OtherDevice.*)
vkmr_validate(other_devices ${validated})

# The conformance suite through the staged uploads of a discrete GPU, and on the other forms of the
# hash. Which reduction calls a form makes no difference to it.
layer_cases(lavapipe_as_discrete engines *vulkan_rfc6962_subgroup)
vkmr_validate(lavapipe_as_discrete ${validated} VKMR_TEST_DEVICE=discrete_non_coherent)
# Keccak has one form, so it needs only the cases in which the loop over records could go wrong.
set(other_forms *vulkan_bitcoin_subgroup *vulkan_rfc6962_subgroup
                *Alignment/vulkan_keccak_subgroup *SliceBorders/vulkan_keccak_subgroup)
list(JOIN other_forms : other_forms)
foreach(device deck pi5)
  layer_cases(lavapipe_as_${device} engines ${other_forms})
  set_property(TEST lavapipe_as_${device} APPEND PROPERTY ENVIRONMENT VKMR_TEST_DEVICE=${device})
endforeach()

# Here our layer stands above the validation layer, and drops the barriers on their way there.
layer_cases(validation_sees_shaders faults Validation.*)
set_property(TEST validation_sees_shaders APPEND PROPERTY ENVIRONMENT ${validation_settings}
  "XDG_DATA_DIRS=${CMAKE_CURRENT_BINARY_DIR}:${system_folders}"
  VK_INSTANCE_LAYERS=VK_LAYER_VKMR_faults:VK_LAYER_KHRONOS_validation)

if(VKMR_SANITIZE STREQUAL thread)
  # The engine's threads meet in the layer's and lavapipe's code too, which is not instrumented.
  layer_cases(gpu_threads engines *vulkan_bitcoin_subgroup)
  set_property(TEST gpu_threads APPEND PROPERTY ENVIRONMENT VKMR_TEST_DEVICE=discrete
    TSAN_OPTIONS=ignore_noninstrumented_modules=1)
endif()
