spanheap_add_test(simd SOURCES divide_test.cpp)
