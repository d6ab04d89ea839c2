# CPack's settings: a tarball and a .deb of whatever this build installs.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The spanheap authors")
set(CPACK_PACKAGE_DESCRIPTION "Header-only C++20 primitives for game engines and graphics translation layers.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR "") # That is `git archive`.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)

if(TARGET programs)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The examples' game data, and the drivers that they load at run time.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "freedoom, libegl1, libgl1, mesa-vulkan-drivers | vulkan-icd")
else()
  set(CPACK_SYSTEM_NAME headers)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
endif()

include(CPack)
