target_sources(spanheap-bench PRIVATE present_bench.cpp)
target_link_libraries(spanheap-bench PRIVATE gl_backend)
