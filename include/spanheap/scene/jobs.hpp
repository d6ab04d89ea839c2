// Splits the rasterising of a frame into jobs for the caller's own threads.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/scene/rasterize.hpp>

#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene {

/// Draws one vertical slice of a frame at a time. Give each thread its own.
class slice_drawer {
public:
    /// Draws slice `index` of `count`. Slices share no pixel and only read the list, so they may be drawn in
    /// any order or at once. Together they give the picture of `rasterize`.
    template <layout Layout, class Pixel, int PixelWidth>
    void draw(const draw_list& list, const linear_surface<Layout, Pixel, PixelWidth>& view, int index,
              int count) {
        SPANHEAP_ASSERT(index >= 0 && index < count, "there is no such slice");
        const int blocks = (view.width + block - 1) / block;
        const int left = blocks * index / count * block;
        const int right = min_of(blocks * (index + 1) / count * block, view.width);
        if (left < right) {
            const auto slice = view.region(left, 0, right - left, view.height);
            cut(list, left / PixelWidth, slice.cells_across());
            rasterize(part_, slice);
        }
    }

private:
    /// Slices are whole cache lines wide.
    static constexpr int block = 64;

    static int& x_of(fuzz_column& run) noexcept { return run.x; }
    static int& x_of(auto& column) noexcept { return column.shape.x; }

    void cut(const draw_list& list, int left, int cells) {
        const auto take_columns = [=](const auto& from, auto& to) {
            for (auto column : from) {
                x_of(column) -= left;
                if (x_of(column) >= 0 && x_of(column) < cells) {
                    to.add(column);
                }
            }
        };
        const auto take_spans = [=](const auto& from, auto& to) {
            for (auto [run, sample, shade] : from) {
                if (run.left < left + cells && run.right > left) {
                    run = without_first(max_of(left - run.left, 0), run, sample);
                    run.left -= left;
                    run.right = min_of(run.right - left, cells);
                    to.add(run, sample, shade);
                }
            }
        };
        part_.restart({cells, list.size.height}, list.style, *list.fuzz_shade);
        take_columns(list.walls, part_.walls);
        take_spans(list.packed_spans, part_.packed_spans);
        take_spans(list.exact_spans, part_.exact_spans);
        list.for_each_layer([&](auto posts, auto translated_posts, auto fuzz, auto ghosts) {
            take_columns(posts, part_.posts);
            take_columns(translated_posts, part_.translated_posts);
            take_columns(fuzz, part_.fuzz);
            take_columns(ghosts, part_.ghosts);
            part_.end_layer();
        });
    }

    draw_list part_;
};

} // namespace spanheap::scene
