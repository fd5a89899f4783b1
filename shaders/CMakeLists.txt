find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

file(GLOB_RECURSE shader_headers CONFIGURE_DEPENDS *.glsl *.h)
file(GLOB scheme_files CONFIGURE_DEPENDS schemes/*.glsl)
set(spirv_folder "${CMAKE_CURRENT_BINARY_DIR}/spirv")
file(MAKE_DIRECTORY "${spirv_folder}")

# vkmr_shader(SOURCE [SCHEME FORM]) compiles SOURCE.comp to a list of words, and adds that to the
# table which pipelines.cpp includes.
function(vkmr_shader source)
  string(JOIN _ name ${source} ${ARGN})
  if(ARGN)
    string(TOUPPER ${ARGV2} form)
    set(defines "-I${spirv_folder}/${ARGV1}" "-I${CMAKE_CURRENT_SOURCE_DIR}" -D${form})
    set(variant ", \"${ARGV1}\", HashForm::${ARGV2}")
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
foreach(file ${scheme_files})
  get_filename_component(scheme "${file}" NAME_WE)
  # GLSL cannot include a file that a macro names.
  file(CONFIGURE OUTPUT "${spirv_folder}/${scheme}/chosen_scheme.glsl"
       CONTENT "#include \"schemes/${scheme}.glsl\"\n")
  foreach(form unrolled variable_rotates rolled)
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
