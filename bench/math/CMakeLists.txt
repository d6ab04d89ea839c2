target_sources(spanheap-bench PRIVATE fixed_bench.cpp)
