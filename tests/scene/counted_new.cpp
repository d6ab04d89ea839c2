// Replaces the global allocator with one that counts.
#include "scene/stage.hpp"

#include <cstdlib>
#include <new>

std::size_t test::allocations = 0;

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++test::allocations;
    return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
    void* const memory = operator new(size, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
