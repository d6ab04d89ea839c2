// The projection of a 320x200 frame: 32 bits, angles and tables, with each rounding where Doom has it.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>
#include <spanheap/math/trig.hpp>
#include <spanheap/scene/detail/projection.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

class classic_projection {
public:
    /// Pixels per map unit.
    using scale = fixed;
    /// Texels per pixel.
    using step = fixed;
    using flat_sampler = packed_flat;
    using placement = billboard<scale, step>;

    static constexpr scale largest_scale = 64_fx;

    explicit classic_projection(const lens& optics)
        : cells_(optics.cells_across()), height_(optics.view.height),
          detail_shift_(trailing_zeros(static_cast<unsigned>(optics.pixel_width))),
          middle_x_(fixed::from_int(cells_ / 2)), middle_y_(height_ / 2),
          overlay_step_(fixed::from_int(doom_frame.width) / cells_) {
        tabulate_columns();
        const int width = cells_ << detail_shift_;
        for (int y = 0; y < height_; ++y) {
            row_depths_.push_back(
                doom_divide(fixed::from_int(width / 2), abs(fixed::from_int(y - middle_y_) + 0.5_fx)));
        }
        for (int index = 0; std::uint8_t& shades : brightening_) {
            shades =
                static_cast<std::uint8_t>(min_of(index++ * doom_frame.width / width / 2, most_brightening));
        }
    }

    void aim(const camera& eye) noexcept {
        eye_ = eye;
        flat_du_ = doom_divide(cosine(eye.facing - 90_deg), middle_x_);
        flat_dv_ = -doom_divide(sine(eye.facing - 90_deg), middle_x_);
    }

    [[nodiscard]] SPANHEAP_INLINE angle bearing_of(point p) const noexcept {
        return direction_of(p.x - eye_.position.x, p.y - eye_.position.y);
    }

    // Lines on the map

    struct sighting {
        /// False if the line does not run from left to right as the camera sees it.
        bool faces_camera = false;
        column_range columns;
        angle start_bearing;
    };

    [[nodiscard]] SPANHEAP_INLINE sighting sight(point from, point to) const noexcept {
        const angle start = bearing_of(from);
        const angle sweep = start - bearing_of(to);
        if (sweep >= 180_deg) {
            return {};
        }
        // Each end is measured inward from its own edge of the field. One outside the field is cut off at
        // that edge, unless the whole line is outside.
        const angle half_field = rays_.front().offset;
        const angle field = half_field * 2;
        const angle from_right_edge = start - eye_.facing + half_field;
        const angle from_left_edge = field + sweep - from_right_edge;
        if ((from_right_edge > field && from_right_edge - field >= sweep) ||
            (from_left_edge > field && from_left_edge - field >= sweep)) {
            return {true, {}, start};
        }
        return {true,
                {column_at(min_of(from_right_edge, field) - half_field),
                 column_at(half_field - min_of(from_left_edge, field))},
                start};
    }

    // Walls

    /// The row of a horizontal edge.
    struct edge : per_column<basic_fixed<12>> {
        [[nodiscard]] int first_row_below() const noexcept {
            return (value + basic_fixed<12>::from_raw(0xfff)).floor();
        }
        [[nodiscard]] int end_of_rows_above() const noexcept { return value.floor() + 1; }
    };

    struct wall {
        per_column<scale> scales;
        scale last_scale;
        /// From the camera to the wall's line, and the texture's column at the foot of that perpendicular.
        fixed distance;
        fixed u_at_foot;
        angle facing_from_normal;
    };

    [[nodiscard]] SPANHEAP_INLINE wall project(const segment& line, const sighting& seen,
                                               column_range columns, fixed texture_offset) const noexcept {
        const angle normal = line.direction + 90_deg;
        const angle to_start = normal - seen.start_bearing;
        const angle slant =
            angle::from_raw(min_of((to_start < 180_deg ? to_start : -to_start).raw(), (90_deg).raw()));
        const fixed range = distance_to(line.from);
        const fixed along = range * sine(slant);

        const fixed distance = range * sine(90_deg - slant);
        const angle facing_from_normal = eye_.facing - normal;
        const scale first = scale_at(distance, facing_from_normal, columns.left);
        const int steps = columns.size() - 1;
        const scale last = steps > 0 ? scale_at(distance, facing_from_normal, columns.right - 1) : first;
        return {{first, steps > 0 ? (last - first) / steps : scale{}},
                last,
                distance,
                texture_offset + (to_start < 180_deg ? -along : along),
                facing_from_normal};
    }

    [[nodiscard]] edge edge_at(const wall& face, fixed height) const noexcept {
        const fixed rise = (height - eye_.z) >> 4;
        return {{basic_fixed<12>::from_int(middle_y_) -
                     basic_fixed<12>::from_raw((rise * face.scales.value).raw()),
                 -basic_fixed<12>::from_raw((rise * face.scales.step).raw())}};
    }

    [[nodiscard]] std::int32_t texture_column(const wall& face, int x,
                                              step /*texels_per_pixel*/) const noexcept {
        return (face.u_at_foot - tangent(face.facing_from_normal + ray(x).offset) * face.distance).floor();
    }

    // Columns

    [[nodiscard]] static step step_of(scale size) noexcept { return fixed::wrap(UINT32_MAX / size.bits()); }

    [[nodiscard]] int brightening(scale size) const noexcept {
        return brightening_[std::min<std::uint32_t>(size.bits() >> 12, scale_steps - 1)];
    }

    [[nodiscard]] SPANHEAP_INLINE fine_column textured(int x, row_range rows, fixed eye_row,
                                                       step texels_per_pixel,
                                                       std::size_t texture_height) const noexcept {
        const fixed v = eye_row + texels_per_pixel * (rows.top - middle_y_);
        const bool fits = v.bits() + (1U << 27) < 1U << 28;
        return {x, rows.top, rows.bottom,
                fits ? v.with_bits<20>() : within_reach(std::int64_t{v.raw()} << 4, texture_height),
                texels_per_pixel.with_bits<20>()};
    }

    [[nodiscard]] row_range rows_of(const post& run, fixed eye_row, scale size) const noexcept {
        const fixed top =
            fixed::from_int(middle_y_) - eye_row * size + size * run.top + fixed::from_raw(0xffff);
        return {top.floor(), (top + size * static_cast<int>(run.texels.size())).floor()};
    }

    // Floors, ceilings and sky

    /// How far the plane is above or below the eye.
    using plane = fixed;

    [[nodiscard]] plane plane_at(fixed height) const noexcept { return abs(height - eye_.z); }
    [[nodiscard]] std::uint32_t depth_of_row(plane drop, int y) const noexcept {
        return depth(drop, y).bits() >> 16;
    }

    [[nodiscard]] SPANHEAP_INLINE fine_span span_of(plane drop, int y, column_range columns) const noexcept {
        const fixed ahead = depth(drop, y);
        const fixed range = ahead * ray(columns.left).secant;
        const angle bearing = eye_.facing + ray(columns.left).offset;
        return {y,
                columns.left,
                columns.right,
                (eye_.position.x + cosine(bearing) * range).with_bits<26>(),
                (-eye_.position.y - sine(bearing) * range).with_bits<26>(),
                (ahead * flat_du_).with_bits<26>(),
                (ahead * flat_dv_).with_bits<26>()};
    }

    [[nodiscard]] angle bearing_of_column(int x) const noexcept { return eye_.facing + ray(x).offset; }
    [[nodiscard]] step sky_step() const noexcept { return overlay_step_ >> detail_shift_; }

    // Sprites

    struct view_point {
        fixed right;
        fixed ahead;
    };

    /// Nothing if a sprite there would be too near, or far off to one side.
    [[nodiscard]] std::optional<view_point> locate(point p) const noexcept {
        const point d = p - eye_.position;
        const fixed ahead = d.x * cosine(eye_.facing) + d.y * sine(eye_.facing);
        if (ahead < nearest_sprite) {
            return std::nullopt;
        }
        const fixed right = d.x * sine(eye_.facing) - d.y * cosine(eye_.facing);
        return abs(right) > ahead << 2 ? std::nullopt : std::optional{view_point{right, ahead}};
    }

    [[nodiscard]] SPANHEAP_INLINE placement place(view_point where, fixed eye_row, const patch& picture,
                                                  bool mirrored) const noexcept {
        const fixed cells_per_texel = doom_divide(middle_x_, where.ahead);
        return place(where.right, eye_row, picture, mirrored, cells_per_texel,
                     doom_divide(1_fx, cells_per_texel));
    }

    [[nodiscard]] placement place_overlay(fixed right, fixed eye_row, const patch& picture,
                                          bool mirrored) const noexcept {
        return place(right, eye_row + 0.5_fx, picture, mirrored, fixed::from_int(cells_) / doom_frame.width,
                     overlay_step_);
    }

private:
    /// The line of sight through a column's left edge.
    struct column_ray {
        angle offset;
        fixed secant;
    };

    static constexpr std::uint32_t half_turn_steps = angle::fine_steps / 2;

    void tabulate_columns() {
        const fixed focal = doom_divide(middle_x_, tangent(45_deg));
        rays_.resize(static_cast<std::size_t>(cells_) + 1);
        columns_.resize(half_turn_steps);
        // The sweep goes from right to left, and each column takes the first fine step that reaches it.
        int next = cells_;
        for (std::uint32_t index = 0; index < half_turn_steps; ++index) {
            const angle offset = angle::from_fine(index) - 90_deg;
            const fixed slope = std::clamp(tangent(offset), -2_fx, 2_fx);
            const int x = (middle_x_ - slope * focal + fixed::from_raw(0xffff)).floor();
            columns_[index] = static_cast<std::int16_t>(std::clamp(x, 0, cells_));
            for (; next >= x && next >= 0; --next) {
                rays_[static_cast<std::size_t>(next)] = {offset, doom_divide(1_fx, abs(cosine(offset)))};
            }
        }
    }

    [[nodiscard]] const column_ray& ray(int x) const noexcept { return rays_[static_cast<std::size_t>(x)]; }
    [[nodiscard]] int column_at(angle offset) const noexcept { return columns_[(offset + 90_deg).fine()]; }
    [[nodiscard]] fixed depth(plane drop, int y) const noexcept {
        return drop * row_depths_[static_cast<std::size_t>(y)];
    }

    [[nodiscard]] fixed distance_to(point p) const noexcept {
        const fixed dx = abs(p.x - eye_.position.x);
        const fixed dy = abs(p.y - eye_.position.y);
        const fixed shorter = dy < dx ? dy : dx;
        const fixed longer = dy < dx ? dx : dy;
        const std::uint32_t slope = longer == 0_fx ? 0 : doom_divide(shorter, longer).bits() >> 5;
        return doom_divide(longer, cosine(angle::from_raw(arctangent_table<>[min_of(slope, 2048U)])));
    }

    [[nodiscard]] SPANHEAP_INLINE scale scale_at(fixed distance, angle facing_from_normal,
                                                 int x) const noexcept {

        const fixed dividend = middle_x_ * sine(90_deg + facing_from_normal + ray(x).offset) << detail_shift_;
        const fixed divisor = distance * sine(90_deg + ray(x).offset);
        return divisor > dividend >> 16
                   ? std::clamp(doom_divide(dividend, divisor), fixed::from_raw(256), largest_scale)
                   : largest_scale;
    }

    [[nodiscard]] SPANHEAP_INLINE placement place(fixed right, fixed eye_row, const patch& picture,
                                                  bool mirrored, fixed cells_per_texel,
                                                  fixed texels_per_cell) const noexcept {
        const fixed left_edge = right - fixed::from_int(picture.origin_x);
        const fixed width = fixed::from_int(picture.width);
        const column_range whole{(middle_x_ + left_edge * cells_per_texel).floor(),
                                 (middle_x_ + (left_edge + width) * cells_per_texel).floor()};
        const column_range columns = whole & column_range{0, cells_};
        const per_column<fixed> u = mirrored ? per_column<fixed>{width - fixed::from_raw(1), -texels_per_cell}
                                             : per_column<fixed>{0_fx, texels_per_cell};
        return {
            columns,
            {std::int64_t{u.after(columns.left - whole.left).raw()} << 16, std::int64_t{u.step.raw()} << 16},
            cells_per_texel << detail_shift_,
            texels_per_cell >> detail_shift_,
            eye_row};
    }

    int cells_;
    int height_;
    int detail_shift_;
    fixed middle_x_;
    int middle_y_;
    fixed overlay_step_;
    std::vector<column_ray> rays_;
    /// The column of each fine step from -90 to 90 degrees.
    own_vector<std::int16_t> columns_;
    /// The depth at which each row meets a plane one unit from the eye.
    std::vector<fixed> row_depths_;
    std::array<std::uint8_t, scale_steps> brightening_{};

    camera eye_;
    fixed flat_du_;
    fixed flat_dv_;
};

} // namespace spanheap::scene::detail
