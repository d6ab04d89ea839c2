// From a draw list to pixels.
#pragma once

#include <spanheap/draw/drawers.hpp>
#include <spanheap/scene/draw_list.hpp>

#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene {

namespace detail {

template <surface Surface>
void draw_ghosts(const draw_list& list, std::span<const post_stroke> ghosts, const Surface& view) {
    for (const auto& [run, sample, shade] : ghosts) {
        if (list.style.fuzz == fuzz_style::flat) {
            draw_column(
                view, run, [](std::int32_t /*row*/) { return std::uint8_t{}; }, unlit{},
                shadow{*list.fuzz_shade});
        } else if (list.style.fuzz == fuzz_style::checker) {
            draw_checkered(view, run, sample, shade);
        } else {
            draw_column(view, run, sample, shade, translucent{*list.style.blend});
        }
    }
}

} // namespace detail

/// Draws the list on a surface of the view's size and pixel width. As in Doom, a pixel through which the
/// level leaks keeps its colour. The surface is read as well as written, so it belongs in cached memory.
template <surface Surface>
void rasterize(const draw_list& list, const Surface& view) {
    SPANHEAP_ASSERT((list.size == extent{view.cells_across(), view.height}), "the list is for another size");
    draw_columns(view, list.walls);
    draw_spans(view, list.packed_spans);
    draw_spans(view, list.exact_spans);
    list.for_each_layer([&](auto posts, auto translated_posts, auto fuzz, auto ghosts) {
        draw_columns(view, posts);
        draw_columns(view, translated_posts);
        draw_fuzz(view, fuzz, lit{*list.fuzz_shade});
        detail::draw_ghosts(list, ghosts, view);
    });
}

} // namespace spanheap::scene
