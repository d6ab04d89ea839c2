# Settings for the project's own examples, tests and benchmarks. Users of the headers see none of them.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The target all_verify_interface_header_sets compiles each header alone.
set_target_properties(spanheap PROPERTIES VERIFY_INTERFACE_HEADER_SETS ON INTERFACE_HEADER_SETS_TO_VERIFY HEADERS)

add_compile_options(-Wall -Wextra -Wconversion)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
