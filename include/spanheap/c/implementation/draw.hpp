// The definitions for <spanheap/c/draw.h>, for one C++ file of a program.
#pragma once

#include <spanheap/c/detail/drawer.hpp>
#include <spanheap/c/draw.h>
#include <spanheap/draw/convert.hpp>
#include <spanheap/draw/fuzz.hpp>
#include <spanheap/draw/patch.hpp>

#include <bit>
#include <numeric>

namespace spanheap::inline SPANHEAP_ABI::c {

/// Cells of two pixels, and of four.
using low_detail_surface = linear_surface<layout::row_major, std::uint8_t, 2>;
using potato_surface = linear_surface<layout::row_major, std::uint8_t, 4>;

/// The combinations that get their own loops and vector kernels; the others go a slower way, by lines. Define
/// SPANHEAP_C_DRAWERS as a list like this one to choose your own.
using chosen_drawers = drawer_set<
#ifdef SPANHEAP_C_DRAWERS
    SPANHEAP_C_DRAWERS
#else
    // clang-format off
    drawer<column, row_major_surface, repeat, lit>,
    drawer<column, row_major_surface, clamped, lit>,
    drawer<column, row_major_surface, clamped, translated>,
    drawer<column, row_major_surface, repeat, brightmapped>,
    drawer<column, row_major_surface, clamped, brightmapped>,
    drawer<column, row_major_surface, repeat, keyed<lit>>,
    drawer<column, row_major_surface, solid, lit>,
    drawer<column, row_major_surface, clamped, lit, translucent>,
    drawer<column, row_major_surface, clamped, lit, reverse_translucent>,
    drawer<column, row_major_surface, clamped, translated, translucent>,
    drawer<column, low_detail_surface, repeat, lit>,
    drawer<column, low_detail_surface, clamped, lit>,
    drawer<column, column_major_surface, repeat, lit>,
    drawer<column, column_major_surface, clamped, lit>,
    drawer<column, rgba_surface, repeat, rgba_lit>,
    drawer<column, rgba_surface, clamped, rgba_lit>,
    drawer<column, rgba_surface, clamped, rgba_lit, constant_alpha>,
    drawer<column, rgba_surface, clamped, rgba_lit, additive>,
    drawer<span, row_major_surface, exact_flat, lit>,
    drawer<span, row_major_surface, packed_flat, lit>,
    drawer<span, row_major_surface, sized_flat, lit>,
    drawer<span, row_major_surface, sized_flat, keyed<lit>>,
    drawer<span, row_major_surface, sized_flat, lit, translucent>,
    drawer<span, row_major_surface, solid, lit>,
    drawer<span, low_detail_surface, exact_flat, lit>,
    drawer<span, low_detail_surface, packed_flat, lit>,
    drawer<span, column_major_surface, sized_flat, lit>,
    drawer<span, rgba_surface, sized_flat, rgba_lit>,
    drawer<sloped_span, row_major_surface, sized_flat, lit>
// clang-format on
#endif
    >;

template <class Surface>
[[nodiscard]] bool is_a(const spanheap_surface& screen) {
    return code::of(screen) == described<Surface>::code;
}

template <class Surface>
[[nodiscard]] Surface as(const spanheap_surface& screen) {
    SPANHEAP_ASSERT(static_cast<unsigned>(screen.format) == described<Surface>::code, "the format is wrong");
    return described<Surface>::from(screen);
}

static_assert(SPANHEAP_FUZZ_PERIOD == fuzz_period &&
              detail::fuzz_offsets.size() >= spanheap_detail_fuzz_reach);

SPANHEAP_NOINLINE inline void draw_any_fuzz(const spanheap_surface& screen, std::span<const fuzz_column> runs,
                                            const void* shade) {
    if (is_rgba(screen)) {
        draw_fuzz(any_surface<std::uint32_t>{screen}, runs, described<tinted>::from(shade, plain_style));
    } else {
        draw_fuzz(any_surface<std::uint8_t>{screen}, runs, described<lit>::from(shade, plain_style));
    }
}

/// Shades the palette, and then draws through that.
template <class Pixel>
void draw_any_patch(const spanheap_surface& screen, const patch& picture, int x, int y,
                    const patch_grid& grid, const void* light, const spanheap_style& style) {
    static constexpr line palette = [] {
        line indices{};
        std::iota(indices.begin(), indices.end(), 0U);
        return indices;
    }();
    line room;
    const line& colours = shade_line<Pixel>(palette, palette.size(), light, style, room);
    const auto shade = [&colours](std::uint8_t texel) { return static_cast<Pixel>(colours[texel]); };
    with_writer<Pixel>(style, [&](auto write) {
        draw_patch(any_surface<Pixel>{screen}, picture, x, y, grid, shade, write);
    });
}

} // namespace spanheap::inline SPANHEAP_ABI::c

// NOLINTBEGIN(misc-definitions-in-headers)

int spanheap_isa_supported(spanheap_isa kernels) {
    return is_supported(spanheap::c::isa_of(kernels)) ? 1 : 0;
}

void spanheap_detail_draw_column(const spanheap_surface* screen, const spanheap_column* column,
                                 const spanheap_style* style) {
    spanheap::c::chosen_drawers::draw<spanheap::column>(*screen, *column, style);
}

void spanheap_detail_draw_span(const spanheap_surface* screen, const spanheap_span* span,
                               const spanheap_style* style) {
    spanheap::c::chosen_drawers::draw<spanheap::span>(*screen, *span, style);
}

void spanheap_draw_columns(const spanheap_surface* screen, const spanheap_column* columns, size_t count,
                           const spanheap_style* style) {
    spanheap::c::chosen_drawers::draw<spanheap::column>(*screen, std::span{columns, count}, style);
}

void spanheap_draw_spans(const spanheap_surface* screen, const spanheap_span* spans, size_t count,
                         const spanheap_style* style) {
    spanheap::c::chosen_drawers::draw<spanheap::span>(*screen, std::span{spans, count}, style);
}

void spanheap_draw_sloped_spans(const spanheap_surface* screen, const spanheap_sloped_span* spans,
                                size_t count, const spanheap_style* style) {
    spanheap::c::chosen_drawers::draw<spanheap::sloped_span>(*screen, std::span{spans, count}, style);
}

constinit const int8_t* const spanheap_detail_fuzz_offsets = spanheap::detail::fuzz_offsets.data();

void spanheap_detail_draw_fuzz(const spanheap_surface* screen, spanheap_fuzz_column column,
                               const void* shade) {
    using namespace spanheap;
    const auto run = std::bit_cast<fuzz_column>(column);
    if (c::is_a<row_major_surface>(*screen)) {
        draw_fuzz(c::as<row_major_surface>(*screen), run, lit{c::table_at<uint8_t>(shade)});
    } else {
        c::draw_any_fuzz(*screen, {&run, 1}, shade);
    }
}

void spanheap_draw_fuzz_columns(const spanheap_surface* screen, const spanheap_fuzz_column* columns,
                                size_t count, const void* shade) {
    using namespace spanheap;
    if (count == 0) {
        return; // The shade may be null.
    }
    const auto runs = c::twins_of<fuzz_column>(columns, count);
    if (c::is_a<row_major_surface>(*screen)) {
        draw_fuzz(c::as<row_major_surface>(*screen), runs, lit{c::table_at<uint8_t>(shade)});
    } else {
        c::draw_any_fuzz(*screen, runs, shade);
    }
}

void spanheap_draw_patch(const spanheap_surface* screen, const spanheap_patch* patch, int x, int y,
                         const spanheap_patch_grid* grid, const void* light, const spanheap_style* style) {
    using namespace spanheap;
    const auto width = static_cast<size_t>(patch->width);
    const spanheap::patch picture{patch->width,
                                  patch->height,
                                  patch->origin_x,
                                  patch->origin_y,
                                  {patch->column_starts, width + 1},
                                  c::twins_of<post>(patch->posts, patch->column_starts[width])};
    const patch_grid cells = grid != nullptr ? std::bit_cast<patch_grid>(*grid) : patch_grid{};
    spanheap_style look = style != nullptr ? *style : c::plain_style;
    look.sampling = SPANHEAP_REPEAT;
    look.flags = light == nullptr ? unsigned{SPANHEAP_UNLIT} : 0;
    if (!c::suits(*screen, look)) {
        SPANHEAP_ASSERT(false, "the style does not suit the surface");
    } else if (c::is_a<row_major_surface>(*screen) && c::code::of(look) == c::described<unlit>::code) {
        draw_patch(c::as<row_major_surface>(*screen), picture, x, y, cells);
    } else if (c::is_rgba(*screen)) {
        c::draw_any_patch<uint32_t>(*screen, picture, x, y, cells, light, look);
    } else {
        c::draw_any_patch<uint8_t>(*screen, picture, x, y, cells, light, look);
    }
}

void spanheap_transpose(const spanheap_surface* from, const spanheap_surface* to) {
    using namespace spanheap;
    if (from->format == SPANHEAP_ROW_MAJOR) {
        transpose(c::as<row_major_surface>(*from), c::as<column_major_surface>(*to));
    } else {
        transpose(c::as<column_major_surface>(*from), c::as<row_major_surface>(*to));
    }
}

void spanheap_convert_to_rgba(const spanheap_surface* from, const uint32_t* palette,
                              const spanheap_surface* to) {
    using namespace spanheap;
    convert_to_rgba(c::as<row_major_surface>(*from), c::table_at<uint32_t>(palette),
                    c::as<rgba_surface>(*to));
}

// NOLINTEND(misc-definitions-in-headers)
