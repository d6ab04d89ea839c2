// Light diminishing: a sector's light sets the darkest shade, and nearness takes steps off it.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/draw/shading.hpp>
#include <spanheap/scene/inputs.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// Walls and sprites brighten with their scale, in this many steps of 1/16.
inline constexpr std::size_t scale_steps = 48;

/// The shades by which a floor or ceiling is brightened, for each 16 units of distance.
inline constexpr auto brightening_by_band = [] {
    std::array<std::uint8_t, 81> shades{};
    for (int band = 0; std::uint8_t& entry : shades) {
        entry = static_cast<std::uint8_t>(80 / ++band);
    }
    return shades;
}();

/// The shades of one wall or sprite.
struct upright_light {
    const colormap* const* by_scale;

    [[nodiscard]] constexpr lit at(std::size_t scale_step) const noexcept {
        return lit{*by_scale[scale_step]};
    }
};

/// The shades of one floor or ceiling.
struct plane_light {
    const colormap* const* by_brightening;

    [[nodiscard]] constexpr lit at(std::uint32_t distance) const noexcept {
        const std::size_t band = std::min<std::size_t>(distance / 16, brightening_by_band.size() - 1);
        return lit{*by_brightening[brightening_by_band[band]]};
    }
};

/// Tables of the colormap for each level of light and each distance.
class lighting {
public:
    /// A view that is this many times smaller than the frame brightens that much faster with scale.
    constexpr lighting(int frame_width, int view_width) noexcept
        : frame_width_(frame_width), view_width_(view_width) {}

    void aim(light_levels shades, const camera& eye) noexcept {
        extra_ = eye.extra_light;
        if (shades.data() != shades_ || eye.fixed_shade != fixed_shade_) {
            shades_ = shades.data();
            fixed_shade_ = eye.fixed_shade;
            tabulate();
        }
    }

    [[nodiscard]] plane_light on_plane(int sector_light) const noexcept {
        return {ladder_.data() + shades_per_level * level_of(sector_light, 0)};
    }

    [[nodiscard]] upright_light in_sector(int sector_light, int contrast = 0) const noexcept {
        return {by_scale_[level_of(sector_light, contrast)].data()};
    }

    /// Walls along the x axis are a level darker and those along the y axis brighter, which shows corners.
    [[nodiscard]] upright_light on_wall(const segment& wall, const sector& front) const noexcept {
        return in_sector(front.light, wall.from.y == wall.to.y ? -1 : wall.from.x == wall.to.x ? 1 : 0);
    }

    [[nodiscard]] upright_light full_bright() const noexcept { return {by_scale_.back().data()}; }
    [[nodiscard]] lit sky() const noexcept { return lit{shades_[0]}; }
    [[nodiscard]] const colormap& fuzz() const noexcept { return shades_[6]; }

private:
    static constexpr int brightest_level = 15;
    static constexpr int shades_per_level = 4;
    static constexpr int most_brightening = brightening_by_band.front();

    [[nodiscard]] std::size_t level_of(int sector_light, int contrast) const noexcept {
        return static_cast<std::size_t>(
            std::clamp((sector_light >> 4) + extra_ + contrast, 0, brightest_level));
    }

    SPANHEAP_NOINLINE void tabulate() noexcept {
        for (int shade = shades_per_level * brightest_level; const colormap*& rung : ladder_) {
            const int number = std::clamp<int>(shade--, 0, light_levels::extent - 1);
            rung = fixed_shade_ != nullptr ? fixed_shade_ : shades_ + number;
        }
        for (std::size_t step = 0; step < scale_steps; ++step) {
            const int shades =
                min_of(static_cast<int>(step) * frame_width_ / view_width_ / 2, most_brightening);
            for (auto rung = static_cast<std::size_t>(shades); auto& level : by_scale_) {
                level[step] = ladder_[rung];
                rung += shades_per_level;
            }
        }
    }

    int frame_width_;
    int view_width_;
    const colormap* shades_ = nullptr;
    const colormap* fixed_shade_ = nullptr;
    int extra_ = 0;
    /// What is left of the darkest level's shade after each step of brightening.
    std::array<const colormap*, shades_per_level * brightest_level + most_brightening + 1> ladder_{};
    std::array<std::array<const colormap*, scale_steps>, brightest_level + 1> by_scale_{};
};

} // namespace spanheap::scene::detail
