find_package(ZLIB REQUIRED)
spanheap_add_test(math SOURCES math_test.cpp LIBRARIES ZLIB::ZLIB)
