// The whole of the GPU heap.
#pragma once

#include <spanheap/heap/backend.hpp>
#include <spanheap/heap/basic_heap.hpp>
#include <spanheap/heap/cache.hpp>
#include <spanheap/heap/frame_arena.hpp>
