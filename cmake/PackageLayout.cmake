# CPack runs this on the files that it is about to pack.

# Under /usr, Debian's zsh looks only in a folder of its own.
set(zsh "${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh")
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${zsh}/site-functions")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()

# A .deb depends on ISA-L. The tarball carries it, with its licence, for systems that have none.
if(CPACK_GENERATOR STREQUAL "TGZ" AND EXISTS "${CPACK_VKMR_ISAL}")
  set(carried "${CPACK_TEMPORARY_DIRECTORY}/lib/vkmr")
  file(MAKE_DIRECTORY "${carried}")
  file(COPY_FILE "${CPACK_VKMR_ISAL}" "${carried}/libisal.so.2")
  file(COPY_FILE "${CPACK_VKMR_ISAL_LICENCE}" "${carried}/libisal.copyright")
endif()
