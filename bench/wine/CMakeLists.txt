# A project of its own, since it is cross-compiled: the example's benchmark scene as a Windows program.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
project(d3d9-stream LANGUAGES CXX)

set(examples ${PROJECT_SOURCE_DIR}/../../examples)
add_executable(d3d9-stream host.cpp ${examples}/d3d/scenes/measure.cpp ${examples}/d3d/scenes/patterns.cpp)
target_include_directories(d3d9-stream PRIVATE ${examples})
target_compile_features(d3d9-stream PRIVATE cxx_std_20)
target_compile_options(d3d9-stream PRIVATE -O2 -DNDEBUG -Wall -Wextra -Wconversion)
target_link_libraries(d3d9-stream PRIVATE -static d3d9 d3dx9)
