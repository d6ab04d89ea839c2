target_sources(spanheap-bench PRIVATE draw.cpp heap.cpp)
target_link_libraries(spanheap-bench PRIVATE c_port_drawers)
