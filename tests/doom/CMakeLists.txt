if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/game/CMakeLists.txt)
  add_subdirectory(game)
endif()

option(SPANHEAP_FUZZERS "Build the libFuzzer targets, with the sanitize preset" OFF)
if(SPANHEAP_FUZZERS)
  add_subdirectory(fuzz)
endif()
