target_sources(spanheap-bench PRIVATE look_bench.cpp)
target_include_directories(spanheap-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests) # For the levels built in code.
