add_library(include_bench OBJECT include_bench.cpp)
target_compile_definitions(include_bench PRIVATE COMPILER="${CMAKE_CXX_COMPILER}"
                           INCLUDE_FOLDER="${PROJECT_SOURCE_DIR}/include")
target_link_libraries(include_bench PRIVATE benchmark::benchmark)
target_link_libraries(spanheap-bench PRIVATE include_bench)
