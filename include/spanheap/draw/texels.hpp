// The borrowed forms in which drawers take their graphics.
#pragma once

#include <spanheap/core/config.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace spanheap::inline SPANHEAP_ABI {

/// Maps each palette index to another: one level of light, or a translation.
using colormap = std::array<std::uint8_t, 256>;

/// One column of a texture, from the top down. Never empty.
using texel_column = std::span<const std::uint8_t>;

inline constexpr int flat_side = 64;

/// A floor or ceiling texture, row by row.
using flat_texels = std::span<const std::uint8_t, std::size_t{flat_side} * flat_side>;

/// An opaque run in a column of a patch.
struct post {
    int top = 0;
    texel_column texels;
};

/// A picture with holes, as columns of posts.
struct patch {
    int width = 0;
    int height = 0;
    /// How far the point that the patch is placed by lies right of, and below, its top left corner.
    int origin_x = 0;
    int origin_y = 0;
    /// `width + 1` indices into `posts`: column x has those from entry x up to entry x + 1.
    std::span<const std::uint32_t> column_starts;
    std::span<const post> posts;

    [[nodiscard]] constexpr std::span<const post> column(int x) const noexcept {
        const std::uint32_t* const start = &column_starts[static_cast<std::size_t>(x)];
        return {posts.data() + start[0], posts.data() + start[1]};
    }
};

} // namespace spanheap
