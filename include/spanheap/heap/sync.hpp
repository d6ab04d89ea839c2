// The seam through which a model checker runs the real heap.
#pragma once

#include <spanheap/core/config.hpp>

#include <atomic>
#include <mutex>

namespace spanheap::inline SPANHEAP_ABI {

/// The standard library's synchronisation. Another policy has the same three members.
struct std_sync {
    template <class T>
    using atomic = std::atomic<T>;

    /// Data that threads hand to each other. It is only assigned from, and converted to, a `T`.
    template <class T>
    using plain = T;

    using mutex = std::mutex;
};

} // namespace spanheap
