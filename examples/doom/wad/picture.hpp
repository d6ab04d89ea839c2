// Doom's picture format: columns of posts.
#pragma once

#include "wad/bytes.hpp"
#include "wad/error.hpp"

#include <spanheap/draw/texels.hpp>

namespace doom {

/// Owns what a `spanheap::patch` borrows. Its posts point into its own texels, so it moves but does not copy.
struct picture {
    static constexpr int max_side = 8192;
    static constexpr std::size_t max_posts = std::size_t{1} << 20;

    picture() = default;
    picture(picture&&) = default;
    picture& operator=(picture&&) = default;

    /// Checks and indexes a lump. A post whose offset does not pass the one above it continues from that one,
    /// which is how tall patches reach past row 254.
    [[nodiscard]] static result<picture> decode(bytes lump);

    /// Points `view` at the arrays, once they are complete.
    void seal() noexcept {
        view.width = static_cast<int>(column_starts.size() - 1);
        view.column_starts = column_starts;
        view.posts = posts;
    }

    [[nodiscard]] std::size_t memory() const noexcept {
        return texels.size() + std::span{column_starts}.size_bytes() + std::span{posts}.size_bytes();
    }

    spanheap::patch view;
    bytes texels;
    std::vector<std::uint32_t> column_starts{0};
    std::vector<spanheap::post> posts;
};

} // namespace doom
