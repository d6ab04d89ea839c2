// Streams three frames of vertices through the heap.
#include <spanheap/heap/heap.hpp>

#include <cstring>

int main() {
    spanheap::host_backend backend; // Or yours, over glBufferStorage or vkAllocateMemory.
    spanheap::heap heap{backend};
    spanheap::heap_cache cache{heap}; // One for each thread.

    for (spanheap::ticket frame = 1; frame <= 3; ++frame) {
        const auto vertices = cache.allocate(1200, 12); // Any size, any alignment.
        if (!vertices) {
            return 1;
        }
        std::memset(vertices->data, 0, 1200); // Then draw from vertices->buffer at vertices->offset.
        cache.retire(*vertices, frame);       // It comes back once the GPU has passed this frame.
        cache.reclaim(frame - 1);             // The last fence that signalled.
    }
}
