// The one C++ file of a C program.
#include <spanheap/c/implementation.hpp>
