// math, draw and scene on a 386: no FPU, exceptions or RTTI. It exits with the number of wrong results.
#include <spanheap/draw/convert.hpp>
#include <spanheap/draw/patch.hpp>
#include <spanheap/scene/renderer.hpp>
#include <spanheap/simd/divide.hpp>

#include <algorithm>
#include <array>
#include <vector>

using namespace spanheap;
using namespace spanheap::scene;

namespace {

/// Everything is colour 0, which the light turns into 1.
struct blank_graphics {
    std::array<std::uint8_t, flat_texels::extent> texels{};
    texel_column column{texels.data(), 72};
    std::array<colormap, 32> light{};

    [[nodiscard]] std::span<const texel_column> wall(texture_id /*id*/) const { return {&column, 1}; }
    [[nodiscard]] static int wall_height(texture_id /*id*/) { return 72; }
    [[nodiscard]] static patch masked(texture_id /*id*/) { return {}; }
    [[nodiscard]] flat_texels flat(flat_id /*id*/) const { return texels; }
    [[nodiscard]] static patch sprite(patch_id /*id*/) { return {}; }
    [[nodiscard]] light_levels shades() const { return light; }
};

bool fills_the_view(extent size) {
    blank_graphics graphics;
    for (colormap& shade : graphics.light) {
        shade[0] = 1;
    }
    const std::array sectors{sector{0_fx, 128_fx}};
    const std::array sides{side{.x_offset{}, .y_offset{}, .middle = texture_id{1}}};
    const std::array segments{segment{{-99_fx, 99_fx}, {99_fx, 99_fx}, 0_deg, 0_fx}};
    const std::array subsectors{subsector{0, 1, 0}};
    renderer view{{.frame = size, .view = size}};
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(size.width * size.height));
    rasterize(view.look({sectors, sides, segments, subsectors, {}}, {{0_fx, 9_fx}, 41_fx, 90_deg}, graphics),
              row_major_surface{pixels.data(), size.width, size.height});
    return std::ranges::all_of(pixels, [](std::uint8_t colour) { return colour == 1; });
}

bool divides() {
    static volatile std::int32_t unknown_to_the_compiler = -7;
    std::array values{fixed::from_int(unknown_to_the_compiler), fixed::lowest()};
    divide_each(values, std::array{2_fx, -1_fx}, values);
    return values == std::array{-3.5_fx, fixed::highest()} && doom_divide(values[0], 7_fx) == -0.5_fx;
}

} // namespace

int main() {
    return static_cast<int>(std::ranges::count(
        std::array{divides(), fills_the_view(doom_frame), fills_the_view({640, 480})}, false));
}
