target_sources(spanheap-bench PRIVATE calls.cpp draw.cpp heap.cpp)
target_link_libraries(spanheap-bench PRIVATE c_port_drawers)
