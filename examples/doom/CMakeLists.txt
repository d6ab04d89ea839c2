# For the parts that also run on DOS.
function(doom_portable target)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
endfunction()

add_library(doom_wad STATIC
  wad/archive.cpp wad/blockmap.cpp wad/catalog.cpp wad/error.cpp wad/file.cpp wad/graphics.cpp wad/map.cpp
  wad/nodes.cpp wad/picture.cpp wad/texture.cpp)
target_include_directories(doom_wad PUBLIC .)
target_link_libraries(doom_wad PUBLIC spanheap::spanheap)
doom_portable(doom_wad)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/game/CMakeLists.txt)
  add_subdirectory(game)
endif()
