// Random surfaces and graphics against guard pages, and a check of each kernel set against a plain model.
#pragma once

#include "support/catch.hpp"
#include "support/guarded.hpp"
#include "support/isas.hpp"

#include <spanheap/draw/drawers.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace test {

class studio {
public:
    explicit studio(std::uint32_t seed) : random(seed) {}

    dice random;

    [[nodiscard]] std::span<const std::uint8_t> texels(int count) {
        return texels_.at_an_edge(static_cast<std::size_t>(count), random);
    }

    template <class Shader>
    [[nodiscard]] Shader shader() {
        if constexpr (std::same_as<Shader, spanheap::lit>) {
            return Shader{colormap()};
        } else if constexpr (std::same_as<Shader, spanheap::translated>) {
            return {colormap(), colormap()};
        } else {
            return {};
        }
    }

    /// With any pitch, of either sign. It is the one that `check` looks at.
    template <class Surface>
    [[nodiscard]] Surface surface(int width, int height) {
        const bool by_rows = Surface::order == spanheap::layout::row_major;
        const int line = by_rows ? width : height;
        const int pitch = line + (random.one_in(2) ? 0 : random.between(1, 40));
        const int last_line = ((by_rows ? height : width) - 1) * pitch;
        using pixel = typename Surface::pixel;
        const auto count = static_cast<std::size_t>(last_line) + static_cast<std::size_t>(line);
        memory_ = pixels_.at_an_edge(count * sizeof(pixel), random);
        auto* const first = reinterpret_cast<pixel*>(memory_.data());
        return random.one_in(4) ? Surface{first + last_line, width, height, -pitch}
                                : Surface{first, width, height, pitch};
    }

    /// Requires that `draw` leaves the same bytes as `model` with every kernel set, between the lines too.
    template <class Surface>
    void check(Surface screen, auto model, auto draw) {
        const std::vector<std::uint8_t> before(memory_.begin(), memory_.end());
        model(screen);
        const std::vector<std::uint8_t> expected(memory_.begin(), memory_.end());
        for (const spanheap::isa kernels : supported_isas()) {
            std::copy(before.begin(), before.end(), memory_.begin());
            screen.kernels = kernels;
            draw(screen);
            CAPTURE(name_of(kernels), screen.width, screen.height, screen.pitch);
            REQUIRE(std::equal(expected.begin(), expected.end(), memory_.begin()));
        }
        std::copy(before.begin(), before.end(), memory_.begin());
    }

private:
    const spanheap::colormap& colormap() {
        return *reinterpret_cast<const spanheap::colormap*>(colormaps_.at_an_edge(256, random).data());
    }

    guarded pixels_{510'000, random};
    guarded texels_{6000, random};
    guarded colormaps_{512, random};
    std::span<std::uint8_t> memory_;
};

template <class Surface>
void set_cell(const Surface& screen, int x, int y, std::uint8_t colour) {
    for (int pixel = x * Surface::pixel_width; pixel < std::min((x + 1) * Surface::pixel_width, screen.width);
         ++pixel) {
        screen.at(pixel, y) = colour;
    }
}

template <int PixelWidth>
using rows = spanheap::linear_surface<spanheap::layout::row_major, std::uint8_t, PixelWidth>;
template <int PixelWidth>
using columns = spanheap::linear_surface<spanheap::layout::column_major, std::uint8_t, PixelWidth>;

} // namespace test
