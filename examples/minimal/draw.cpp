// Draws one lit, magnified wall column.
#include <spanheap/draw/drawers.hpp>

int main() {
    using namespace spanheap;
    std::array<std::uint8_t, 320 * 200> pixels{};
    const std::array<std::uint8_t, 3> texels{1, 2, 3}; // A texture column of any height.
    const colormap light{0, 10, 20, 30};

    const row_major_surface screen{pixels.data(), 320, 200};
    draw_column(screen, column{.x = 7, .top = 0, .bottom = 200, .v = 0_fx, .step = 0.25_fx}, repeat{texels},
                lit{light});
    return screen.at(7, 4) == 20 ? 0 : 1;
}
