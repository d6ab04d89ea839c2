spanheap_add_test(vga SOURCES card.cpp surfaces.cpp)
target_include_directories(test-vga PRIVATE ${PROJECT_SOURCE_DIR}/examples/backends/dos)
