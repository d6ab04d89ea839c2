// What the two projections share. A projection holds all the arithmetic from the map to the view; the rest of
// the renderer only decides what is in front of what.
#pragma once

#include <spanheap/scene/detail/lighting.hpp>
#include <spanheap/scene/detail/ranges.hpp>
#include <spanheap/scene/draw_list.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// Sprites nearer than this are not drawn.
inline constexpr fixed nearest_sprite = 4_fx;
/// The depth at which a texel is one pixel of a 320x200 frame. Overlays and the sky are drawn there.
inline constexpr fixed overlay_depth = 160_fx;
/// The row of an overlay's screen, and of the sky, that is level with the eye.
inline constexpr fixed horizon_row = 100_fx;
/// A turn is 1024 columns of sky.
inline constexpr int sky_shift = 22;

/// A value that changes by `step` from each column to the next.
template <class Value>
struct per_column {
    Value value{};
    Value step{};

    constexpr void advance() noexcept { value += step; }
    [[nodiscard]] constexpr Value after(int columns) const noexcept { return value + step * columns; }
};

/// Where a picture that faces the camera falls in the view.
template <class Scale, class Step>
struct billboard {
    column_range columns;
    /// The picture's column, with 32 binary places, from the left of `columns` on.
    per_column<std::int64_t> u;
    Scale scale{};
    Step step{};
    /// The picture's row that is level with the eye.
    fixed eye_row;
};

/// A row coordinate with 20 binary places, moved by whole repeats of the texture until it fits a column.
[[nodiscard]] constexpr basic_fixed<20> within_reach(std::int64_t v, std::size_t texture_height) noexcept {
    if (v != static_cast<std::int32_t>(v)) [[unlikely]] {
        v %= static_cast<std::int64_t>(texture_height) << 20;
    }
    return basic_fixed<20>::wrap(v);
}

/// Column `u` of a texture that repeats every `width` columns.
[[nodiscard]] constexpr std::size_t wrap_column(std::int32_t u, std::size_t width) noexcept {
    const std::size_t mask = width - 1;
    if ((width & mask) == 0) [[likely]] {
        return static_cast<std::size_t>(u) & mask;
    }
    return spanheap::detail::wrap_into(u, static_cast<std::uint32_t>(width));
}

/// A column in the colour of the texture's middle texel.
[[nodiscard]] constexpr wall_stroke plain_stroke(int x, row_range rows, std::span<const texel_column> texture,
                                                 lit shade) noexcept {
    const texel_column middle = texture[texture.size() / 2];
    return {{x, rows.top, rows.bottom, {}, {}}, {middle.subspan(middle.size() / 2, 1)}, shade};
}

} // namespace spanheap::scene::detail
