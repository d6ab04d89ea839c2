// The definitions of the whole C API, for one C++ file of a program. Each part also stands alone.
// Compiled with -fno-exceptions, it needs no C++ runtime.
#pragma once

#include <spanheap/c/implementation/draw.hpp>
#include <spanheap/c/implementation/fixed.hpp>
#include <spanheap/c/implementation/heap.hpp>
