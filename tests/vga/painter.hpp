// Random strokes that fit a surface, for the tests on the host and those on DOS.
#pragma once

#include <spanheap/draw/drawers.hpp>

#include <algorithm>
#include <random>
#include <vector>

namespace spanheap::testing {

struct painter {
    painter() {
        for (auto bytes : {std::span<std::uint8_t>{texels}, std::span<std::uint8_t>{light}}) {
            std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::uint8_t>(random()); });
        }
    }

    int below(int end) { return static_cast<int>(random() % static_cast<unsigned>(end)); }
    fixed any() { return fixed::wrap(static_cast<std::int64_t>(random())); }

    template <class Sampler>
    std::vector<stroke<column, Sampler, lit>> columns(int across, int down, int count) {
        constexpr std::array<std::size_t, 11> heights{1, 2, 64, 72, 128, 128, 128, 200, 256, 257, 512};
        std::vector<stroke<column, Sampler, lit>> all;
        while (count-- > 0) {
            const std::array starts{any(), fixed::from_raw(below(8 << 16))};
            const std::array steps{
                any(), any() >> 6, fixed::from_raw(below(1 << 16)), fixed::from_raw(below(3 << 16)),
                0_fx,  1_fx};
            all.push_back({{below(across), below(down + 1), below(down + 1), starts[random() % 2],
                            steps[random() % steps.size()]},
                           {std::span{texels}.last(heights[random() % heights.size()])},
                           lit{light}});
        }
        return all;
    }

    template <class Sampler>
    std::vector<stroke<span, Sampler, lit>> spans(int across, int down, int count) {
        std::vector<stroke<span, Sampler, lit>> all;
        while (count-- > 0) {
            all.push_back({{below(down), below(across + 1), below(across + 1), any(), any(), any(), any()},
                           Sampler{exact_flat{texels}},
                           lit{light}});
        }
        return all;
    }

    /// Batches of each kind that has a loop of its own.
    void draw_batches(const surface auto& screen) {
        const int across = screen.cells_across();
        draw_spans(screen, spans<packed_flat>(across, screen.height, 300));
        draw_columns(screen, columns<repeat>(across, screen.height, 900));
        draw_columns(screen, columns<clamped>(across, screen.height, 300));
    }

    std::mt19937 random{7};
    std::array<std::uint8_t, 4096> texels{};
    colormap light{};
};

} // namespace spanheap::testing
