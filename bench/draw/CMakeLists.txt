target_sources(spanheap-bench PRIVATE capture.cpp classic.cpp drawers_bench.cpp
               variant_columns_bench.cpp variant_spans_bench.cpp)
target_link_libraries(spanheap-bench PRIVATE doom_tools)
