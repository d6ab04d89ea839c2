spanheap_add_test(draw SOURCES column_test.cpp span_test.cpp picture_test.cpp variant_test.cpp)
