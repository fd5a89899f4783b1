# The Python package. Only scikit-build-core builds it, from pyproject.toml.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(vkmr_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN vkmr
  arrays.cpp calls.cpp keywords.cpp module.cpp records.cpp tree.cpp)
vkmr_compile_as_one(vkmr_python)
target_link_libraries(vkmr_python PRIVATE vkmr_data)
vkmr_link_only_glibc(vkmr_python)
# The module is the package itself, so an import runs no Python code.
set_target_properties(vkmr_python PROPERTIES OUTPUT_NAME __init__)
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library} AND NOT MSVC)
    target_compile_options(${library} PRIVATE -w)
  endif()
endforeach()

install(TARGETS vkmr_python LIBRARY DESTINATION vkmr COMPONENT python)
install(FILES __init__.pyi py.typed DESTINATION vkmr COMPONENT python)
