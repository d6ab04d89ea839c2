// Searches the palette for each mixture.
#include "wad/blend.hpp"

namespace doom {
namespace {

using rgb = std::array<int, 3>;

std::uint8_t nearest_to(rgb wanted, const palette& colours) {
    int best = INT32_MAX;
    for (std::size_t i = 0; i < 256; ++i) {
        int distance = 0;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const int error = colours[3 * i + channel] - wanted[channel];
            distance += error * error;
        }
        best = std::min(best, distance << 8 | static_cast<int>(i));
    }
    return static_cast<std::uint8_t>(best);
}

} // namespace

std::unique_ptr<spanheap::blend_table> make_blend_table(const palette& colours) {
    auto table = std::make_unique<spanheap::blend_table>();
    for (std::size_t under = 0; under < 256; ++under) {
        for (std::size_t over = 0; over < 256; ++over) {
            const auto mix = [&](std::size_t channel) {
                return (3 * colours[3 * under + channel] + colours[3 * over + channel]) / 4;
            };
            (*table)[under][over] = nearest_to({mix(0), mix(1), mix(2)}, colours);
        }
    }
    return table;
}

} // namespace doom
