# With no exceptions, the implementation needs no C++ runtime. The tests and benchmarks of the C API use it too.
add_library(spanheap_c STATIC spanheap.cpp)
target_compile_options(spanheap_c PRIVATE -fno-exceptions)
target_link_libraries(spanheap_c PUBLIC spanheap::spanheap Threads::Threads)

add_library(c_port_drawers STATIC classic.c drop_in.c batched.c)
target_include_directories(c_port_drawers PUBLIC ..)
target_link_libraries(c_port_drawers PUBLIC spanheap_c)

add_executable(c-port main.c world.c)
target_link_libraries(c-port PRIVATE c_port_drawers)
