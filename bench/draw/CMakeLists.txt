target_sources(spanheap-bench PRIVATE capture.cpp classic.cpp drawers_bench.cpp
               variant_columns_bench.cpp variant_spans_bench.cpp)
target_link_libraries(spanheap-bench PRIVATE doom_tools)
# Where a classic loop happens to start would otherwise change its time by up to a sixth.
set_source_files_properties(variant_columns_bench.cpp variant_spans_bench.cpp TARGET_DIRECTORY spanheap-bench
                            PROPERTIES COMPILE_OPTIONS -falign-loops=32)
