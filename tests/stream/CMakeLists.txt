spanheap_add_test(stream SOURCES dynamic_buffer_test.cpp threads_test.cpp LIBRARIES Threads::Threads)
