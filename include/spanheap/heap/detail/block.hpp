// The 8-byte name of a piece of a chunk.
#pragma once

#include <spanheap/heap/detail/size_classes.hpp>

#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A slot of a slab, a run of pages or a dedicated chunk. A slice lies inside one block.
class block {
public:
    /// The kinds that follow the size classes.
    enum : unsigned { exact_run = class_count, dedicated, none, kind_count };

    static constexpr std::uint32_t chunk_limit = 4096;

    constexpr block() = default;
    constexpr block(unsigned kind, std::uint32_t chunk, std::uint64_t offset) noexcept
        : bits_(kind | chunk << chunk_shift | offset << offset_shift) {}

    /// A size class, or one of the kinds above.
    [[nodiscard]] constexpr unsigned kind() const noexcept { return bits_ & 0xFFU; }
    [[nodiscard]] constexpr std::uint32_t chunk() const noexcept {
        return (bits_ >> chunk_shift) % chunk_limit;
    }
    [[nodiscard]] constexpr std::uint64_t offset() const noexcept { return bits_ >> offset_shift; }
    [[nodiscard]] constexpr unsigned slot() const noexcept { return (bits_ >> slot_shift) % 64; }
    [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }
    [[nodiscard]] constexpr explicit operator bool() const noexcept { return kind() != none; }

    /// Given a slab's slot 0, its slot `index`.
    [[nodiscard]] constexpr block sibling(unsigned index) const noexcept {
        return block{bits_ + index * stride()};
    }

    /// Slot 0 of this block's slab; for a run of pages in a size class, the block itself.
    [[nodiscard]] constexpr block first_sibling() const noexcept { return block{bits_ - slot() * stride()}; }

    friend constexpr bool operator==(block, block) = default;

private:
    static constexpr unsigned chunk_shift = 8;
    static constexpr unsigned slot_shift = 20;
    static constexpr unsigned offset_shift = 26;

    constexpr explicit block(std::uint64_t bits) noexcept : bits_(bits) {}

    [[nodiscard]] constexpr std::uint64_t stride() const noexcept {
        return std::uint64_t{class_sizes[kind()]} << offset_shift | 1U << slot_shift;
    }

    std::uint64_t bits_ = none;
};

} // namespace spanheap::detail
