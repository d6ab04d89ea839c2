// Light diminishing: a sector's light sets the darkest shade, and nearness takes steps off it.
#pragma once

#include <spanheap/draw/shading.hpp>
#include <spanheap/scene/inputs.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// Walls and sprites brighten with their scale, in this many steps of 1/16.
inline constexpr int scale_steps = 48;

inline constexpr auto brightening_by_band = [] {
    std::array<std::uint8_t, 81> shades{};
    for (int band = 0; std::uint8_t& entry : shades) {
        entry = static_cast<std::uint8_t>(80 / ++band);
    }
    return shades;
}();

/// The shades by which a floor or ceiling this many units away is brightened.
[[nodiscard]] constexpr int plane_brightening(std::uint32_t distance) noexcept {
    return brightening_by_band[std::min<std::size_t>(distance / 16, brightening_by_band.size() - 1)];
}

inline constexpr int most_brightening = brightening_by_band.front();
/// A sector has one of 16 levels of light, which are four shades apart.
inline constexpr int brightest_level = 15;

/// The shade that is left after some steps of brightening, from the darkest level on.
inline constexpr auto shade_numbers = [] {
    std::array<std::uint8_t, 4 * brightest_level + most_brightening + 1> numbers{};
    for (int shade = 4 * brightest_level; std::uint8_t& entry : numbers) {
        entry = static_cast<std::uint8_t>(std::clamp<int>(shade--, 0, light_levels::extent - 1));
    }
    return numbers;
}();

/// The shades of one surface.
struct light_falloff {
    const colormap* brightest;
    const std::uint8_t* numbers;

    constexpr light_falloff(const colormap* shades, int level) noexcept
        : brightest(shades), numbers(shade_numbers.data() + 4 * level) {}

    /// By 0 up to `most_brightening`.
    [[nodiscard]] constexpr lit brightened_by(int shades) const noexcept {
        return lit{brightest[numbers[shades]]};
    }
};

/// The light of one frame.
class lighting {
public:
    lighting(light_levels shades, const camera& eye) noexcept
        : shades_(shades), fixed_shade_(eye.fixed_shade), extra_(eye.extra_light) {}

    [[nodiscard]] light_falloff in_sector(int sector_light, int contrast = 0) const noexcept {
        if (fixed_shade_ != nullptr) {
            return full_bright();
        }
        return {shades_.data(), std::clamp((sector_light >> 4) + extra_ + contrast, 0, brightest_level)};
    }

    /// Walls along the x axis are a level darker and those along the y axis brighter, which shows corners.
    [[nodiscard]] light_falloff on_wall(const segment& wall, const sector& front) const noexcept {
        return in_sector(front.light, wall.from.y == wall.to.y ? -1 : wall.from.x == wall.to.x ? 1 : 0);
    }

    [[nodiscard]] light_falloff full_bright() const noexcept {
        return {fixed_shade_ != nullptr ? fixed_shade_ : shades_.data(), brightest_level};
    }
    [[nodiscard]] lit sky() const noexcept { return lit{shades_[0]}; }
    [[nodiscard]] const colormap& fuzz() const noexcept { return shades_[6]; }

private:
    light_levels shades_;
    const colormap* fixed_shade_;
    int extra_;
};

} // namespace spanheap::scene::detail
