spanheap_add_test(scene SOURCES scene_test.cpp counted_new.cpp)
