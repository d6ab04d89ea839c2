cmake_minimum_required(VERSION 3.25)
project(spanheap VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Software-renderer primitives and a lock-free GPU heap")

add_library(spanheap INTERFACE)
add_library(spanheap::spanheap ALIAS spanheap)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
file(GLOB_RECURSE fragments CONFIGURE_DEPENDS include/*.inl)
target_sources(spanheap
  INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers}
  INTERFACE FILE_SET fragments TYPE HEADERS BASE_DIRS include FILES ${fragments})
target_compile_features(spanheap INTERFACE cxx_std_20)

# A project that includes this one gets the headers and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(SPANHEAP_TESTS "Build the tests" ON)
option(SPANHEAP_BENCHMARKS "Build the benchmarks" ON)

include(cmake/development.cmake)
if(SPANHEAP_DOS)
  add_subdirectory(examples/backends/dos)
  return()
endif()

add_subdirectory(examples)
if(SPANHEAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SPANHEAP_BENCHMARKS)
  add_subdirectory(bench)
endif()
