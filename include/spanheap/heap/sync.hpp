// The seam through which a model checker, or a program with no C++ runtime, runs the real heap.
#pragma once

#include <spanheap/core/config.hpp>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <new>

namespace spanheap::inline SPANHEAP_ABI {

/// The standard library's synchronisation and memory. Another policy replaces some of these members.
struct std_sync {
    template <class T>
    using atomic = std::atomic<T>;

    /// Data that threads hand to each other. It is only assigned from, and converted to, a `T`.
    template <class T>
    using plain = T;

    /// Given `{}`, an aggregate is filled with no call of a constructor that files share: see core/abi.hpp.
    struct mutex : std::mutex {};

    /// Memory for metadata. Another policy may return null where this throws: the call that needed the memory
    /// then fails, and changes nothing.
    static void* allocate(std::size_t size) { return ::operator new(size); }
    static void deallocate(void* memory) noexcept { ::operator delete(memory); }
};

} // namespace spanheap
