// Pictures with holes, column by column: from their posts to strokes.
#pragma once

#include <spanheap/scene/detail/frame.hpp>
#include <spanheap/scene/detail/projection.hpp>

#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// Adds the part of each post that shows through the window, in column x and that many more.
SPANHEAP_INLINE void add_posts(batch<post_stroke>::appender& strokes, const auto& ruler,
                               std::span<const post> posts, int x, int repeats, row_range window, lit shade) {
    for (const post& texels : posts) {
        const row_range rows = ruler.rows_of(texels) & window;
        if (rows.empty()) {
            continue;
        }
        post_stroke& first = strokes.add();
        first.shape.x = x;
        first.shape.top = rows.top;
        first.shape.bottom = rows.bottom;
        ruler.align(first.shape, texels);
        first.sample = {texels.texels};
        first.shade = shade;
        for (post_stroke copy = first; copy.shape.x < x + repeats;) {
            ++copy.shape.x;
            strokes.add() = copy;
        }
    }
}

/// Adds the strokes of a picture that faces the camera. `windows` has an entry for each column of the view.
template <class Projection>
SPANHEAP_NOINLINE void add_picture(batch<post_stroke>& out, const Projection& projection,
                                   const typename Projection::placement& place, const patch& source,
                                   lit shade, const stored_rows* windows) {
    // Copies, which the stores cannot change.
    const auto ruler = projection.ruler_for(place.eye_row, place.scale, place.step);
    const patch picture = source;
    batch<post_stroke>::appender strokes{out};
    auto u = place.u;
    for (int x = place.columns.left, right = place.columns.right; x < right; ++x, u.advance()) {
        const stored_rows window = windows[x];
        if (window.empty()) {
            continue;
        }
        auto index = static_cast<int>(u.value.floor());
        int repeats = 0;
        if constexpr (Projection::magnifies) {
            while (x + repeats + 1 < right && u.after(1).floor() == index &&
                   windows[x + repeats + 1].key() == window.key()) {
                ++repeats;
                u.advance();
            }
        }
        if (static_cast<unsigned>(index) >= static_cast<unsigned>(picture.width)) [[unlikely]] {
            index = index < 0 ? 0 : picture.width - 1;
        }
        add_posts(strokes, ruler, picture.column(index), x, repeats, window, shade);
        x += repeats;
    }
}

} // namespace spanheap::scene::detail
