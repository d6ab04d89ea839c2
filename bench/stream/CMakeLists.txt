target_sources(spanheap-bench PRIVATE stream.cpp)
target_link_libraries(spanheap-bench PRIVATE Threads::Threads)
