// What a heap can tell about itself.
#pragma once

#include <spanheap/heap/detail/size_classes.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace spanheap::inline SPANHEAP_ABI {

/// The slices of one size class, counted.
struct class_statistics {
    std::uint64_t size = 0; ///< The bytes that each one occupies.
    std::uint64_t live = 0;
    std::uint64_t cached = 0;
    std::uint64_t retired = 0;
};

/// One chunk.
struct chunk_statistics {
    std::uint32_t chunk = 0; ///< Its number, as in `region::chunk`.
    std::uint64_t size = 0;
    bool dedicated = false;
};

/// Where the heap's bytes are. A slice counts with the size that it was rounded up to, and
/// `live + cached + retired + available == committed`.
struct heap_totals {
    std::uint64_t committed = 0; ///< In chunks.
    std::uint64_t live = 0;      ///< Held by callers.
    std::uint64_t cached = 0;    ///< Free, and held by a cache.
    std::uint64_t retired = 0;   ///< Waiting for a ticket.
    std::uint64_t available = 0; ///< Free to every thread.
    std::array<class_statistics, detail::class_count> classes{};
};

/// The totals, and a list of the chunks.
struct heap_statistics : heap_totals {
    std::vector<chunk_statistics> chunks;
};

} // namespace spanheap
