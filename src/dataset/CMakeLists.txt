vkmr_library(dataset
  SOURCES decompress.cpp file_hashes.cpp folder_lines.cpp folder_listing.cpp joined_files.cpp
          named_input.cpp read_dataset.cpp
  USES vkmr_job)

# decompress_with(FORMAT HEADER LIBRARY) links the library statically where it can, so that the
# program needs only glibc. A cross build may do without.
function(decompress_with format header library)
  find_path(VKMR_${format}_HEADERS ${header})
  find_library(VKMR_${format}_LIBRARY NAMES lib${library}.a ${library})
  if(VKMR_${format}_HEADERS AND VKMR_${format}_LIBRARY)
    string(TOLOWER ${format} name)
    target_sources(vkmr_dataset PRIVATE ${name}.cpp)
    target_compile_definitions(vkmr_dataset PRIVATE VKMR_HAS_${format})
    target_include_directories(vkmr_dataset SYSTEM PRIVATE "${VKMR_${format}_HEADERS}")
    target_link_libraries(vkmr_dataset PRIVATE "${VKMR_${format}_LIBRARY}")
  elseif(CMAKE_CROSSCOMPILING)
    message(STATUS "Without lib${library}, this build refuses to decompress ${format}")
  else()
    message(FATAL_ERROR "Could not find lib${library} and ${header}")
  endif()
endfunction()

decompress_with(GZIP zlib.h z)
decompress_with(ZSTD zstd.h zstd)
