// Light diminishing: a sector's light sets the darkest shade, and nearness takes steps off it.
#pragma once

#include <spanheap/draw/shading.hpp>
#include <spanheap/scene/inputs.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace spanheap::scene::detail {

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

/// The shades of one surface.
struct light_falloff {
    const colormap* brightest = nullptr;
    int far_shade = 0;
    int last_shade = 0;

    [[nodiscard]] constexpr lit brightened_by(int shades) const noexcept {
        return lit{brightest[std::max(std::min(far_shade - shades, last_shade), 0)]};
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
        const int level = std::clamp((sector_light >> 4) + extra_ + contrast, 0, 15);
        return {shades_.data(), 4 * (15 - level), static_cast<int>(light_levels::extent) - 1};
    }

    /// Walls along the x axis are a level darker and those along the y axis brighter, which shows corners.
    [[nodiscard]] light_falloff on_wall(const segment& wall, const sector& front) const noexcept {
        return in_sector(front.light, wall.from.y == wall.to.y ? -1 : wall.from.x == wall.to.x ? 1 : 0);
    }

    [[nodiscard]] light_falloff full_bright() const noexcept {
        return {fixed_shade_ != nullptr ? fixed_shade_ : shades_.data(), 0, 0};
    }
    [[nodiscard]] lit sky() const noexcept { return lit{shades_[0]}; }
    [[nodiscard]] const colormap& fuzz() const noexcept { return shades_[6]; }

private:
    light_levels shades_;
    const colormap* fixed_shade_;
    int extra_;
};

} // namespace spanheap::scene::detail
