// The sizes that requests are rounded up to.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/config.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

inline constexpr std::uint64_t granule = 64;
inline constexpr std::uint64_t page_size = 4096;
inline constexpr std::size_t cache_line = 64;

/// Classes step by 64 B up to 1 KiB, then by eight to each power of two, up to 1 MiB.
inline constexpr unsigned class_count = 96;

/// Classes up to 32 KiB share slabs. The larger ones are whole pages.
inline constexpr unsigned slab_class_count = 56;

inline constexpr auto class_sizes = [] {
    std::array<std::uint32_t, class_count> sizes{};
    for (unsigned index = 0; index < class_count; ++index) {
        const unsigned granules = index < 8 ? index + 1 : (index % 8 + 9) << (index / 8 - 1);
        sizes[index] = granules * granule;
    }
    return sizes;
}();

inline constexpr std::uint64_t largest_class_size = class_sizes.back();

/// The smallest class that has room for a byte at index `last`. If `last + 1` is a multiple of a power of
/// two, so is the size of the class: that is how alignments up to a page cost nothing.
constexpr unsigned class_reaching(std::uint64_t last) noexcept {
    const auto granules = static_cast<std::uint32_t>(last / granule);
    const auto shift = static_cast<unsigned>(28 - leading_zeros(granules | 8U));
    return (granules >> shift) + shift * 8;
}

constexpr std::uint64_t pages_for(std::uint64_t bytes) noexcept {
    return (bytes + page_size - 1) / page_size;
}

/// Rounds up to a multiple of any positive number.
constexpr std::uint64_t align_up(std::uint64_t offset, std::uint64_t alignment) noexcept {
    const std::uint64_t mask = alignment - 1;
    return (alignment & mask) == 0 ? (offset + mask) & ~mask : (offset + mask) / alignment * alignment;
}

/// A word with its lowest `count` bits set, for 1 to 64.
constexpr std::uint64_t low_bits(std::uint64_t count) noexcept {
    return ~std::uint64_t{0} >> (64 - count);
}

} // namespace spanheap::detail
