// A DOS program: the loops in assembly draw what the scalar drawers do, on the card's planes and in memory.
#include "runtime/machine.hpp"
#include "vga/painter.hpp"

#include <spanheap/vga/surface.hpp>

#include <cstdio>

using namespace spanheap;

namespace {

constexpr int width = vga::planar_mode::width;
constexpr int height = vga::mode_x.height;

/// `blank` clears the page.
template <int PixelWidth>
int wrong_pixels(const auto& page, auto blank) {
    int wrong = 0;
    for (const int margin : {0, PixelWidth, 100 + 3 * PixelWidth}) {
        const auto draw_on = [&](const auto& whole) {
            testing::painter{}.draw_batches(
                widened<PixelWidth>(whole.region(margin, margin, width - 2 * margin, height - margin)));
        };
        std::vector<std::uint8_t> pixels(std::size_t{width} * height);
        const row_major_surface wanted{pixels.data(), width, height};
        draw_on(wanted);
        blank();
        draw_on(page);
        for (int x = 0; x < width; ++x) {
            for (int y = 0; y < height; ++y) {
                wrong += page.read(x, y) != wanted.at(x, y) ? 1 : 0;
            }
        }
    }
    return wrong;
}

} // namespace

int dos::main(std::span<const char* const> /*arguments*/) {
    vga::adapter<vga::flat_bus> card;
    const auto planes = page_of(card, vga::mode_x, 1);
    const auto set_mode = [&] {
        change_video_mode({.eax = 0x13});
        card.unchain(vga::mode_x);
    };
    std::vector<std::uint8_t> memory(std::size_t{width} * height);
    const vga::packed_surface<vga::flat_bus> buffer{&card, reinterpret_cast<vga::address>(memory.data()),
                                                    width, height};
    const int wrong = wrong_pixels<1>(planes, set_mode) + wrong_pixels<2>(planes, set_mode) +
                      wrong_pixels<4>(planes, set_mode) +
                      wrong_pixels<1>(buffer, [&] { std::fill(memory.begin(), memory.end(), 0); });
    std::fprintf(stdout, "assembly: %d, wrong pixels: %d\n", SPANHEAP_VGA_ASSEMBLY, wrong);
    return wrong == 0 ? 0 : 1;
}
