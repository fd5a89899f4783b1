find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

file(GLOB shader_headers CONFIGURE_DEPENDS *.glsl *.h)
set(spirv_folder "${CMAKE_CURRENT_BINARY_DIR}/spirv")
file(MAKE_DIRECTORY "${spirv_folder}")

# vkmr_shader(SOURCE [SCHEME FORM]) compiles SOURCE.comp to a list of words, and adds that to the
# table which src/vulkan/spirv.cpp includes.
function(vkmr_shader source)
  string(JOIN _ name ${source} ${ARGN})
  if(ARGN)
    string(TOUPPER ${ARGV2} form)
    set(defines -DSCHEME_${ARGV1} -D${form})
    set(variant ", SchemeId::${ARGV1}, HashForm::${ARGV2}")
  endif()
  add_custom_command(
    OUTPUT "${spirv_folder}/${name}.inc"
    COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 -g0 -x ${defines}
            -o "${spirv_folder}/${name}.inc" "${CMAKE_CURRENT_SOURCE_DIR}/${source}.comp"
    DEPENDS ${source}.comp ${shader_headers}
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  set(spirv_files ${spirv_files} "${spirv_folder}/${name}.inc" PARENT_SCOPE)
  set(arrays "${arrays}constexpr std::uint32_t ${name}_words[] = {\n#include \"${name}.inc\"\n};\n"
      PARENT_SCOPE)
  set(rows "${rows}    {Shader::${source}, ${name}_words${variant}},\n" PARENT_SCOPE)
endfunction()

foreach(source count sum place)
  vkmr_shader(${source})
endforeach()
foreach(scheme bitcoin rfc6962)
  foreach(form unrolled rolled)
    foreach(source map reduce_plain reduce_subgroup ceiling)
      vkmr_shader(${source} ${scheme} ${form})
    endforeach()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT "${spirv_folder}/table.inc"
     CONTENT "${arrays}constexpr CompiledShader kCompiledShaders[] = {\n${rows}};\n")

add_library(vkmr_shaders INTERFACE ${spirv_files})
target_include_directories(vkmr_shaders INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
