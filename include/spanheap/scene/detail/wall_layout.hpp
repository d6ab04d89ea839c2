// What a segment shows to the camera, decided from its sectors alone: which parts it has, and how they line
// up.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/scene/inputs.hpp>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

enum class wall_kind : unsigned char {
    /// The same look on both sides: it only marks a place on the map.
    invisible,
    /// Something behind it can be seen.
    window,
    /// A one-sided wall, or a shut door.
    solid,
};

[[nodiscard]] constexpr bool is_shut(const sector& front, const sector& back) noexcept {
    return back.ceiling <= front.floor || back.floor >= front.ceiling;
}

[[nodiscard]] constexpr wall_kind kind_of(const level& map, const segment& line,
                                          const sector& front) noexcept {
    if (line.back == no_sector || is_shut(front, map.sectors[line.back])) {
        return wall_kind::solid;
    }
    const sector& back = map.sectors[line.back];
    const bool alike = back.floor == front.floor && back.ceiling == front.ceiling &&
                       back.floor_flat == front.floor_flat && back.ceiling_flat == front.ceiling_flat &&
                       back.light == front.light;
    return alike && map.sides[line.side].middle == texture_id::none ? wall_kind::invisible
                                                                    : wall_kind::window;
}

[[nodiscard]] constexpr bool shows_floor(const sector& room, fixed eye_z) noexcept {
    return room.floor < eye_z;
}

[[nodiscard]] constexpr bool shows_ceiling(const level& map, const sector& room, fixed eye_z) noexcept {
    return room.ceiling > eye_z || room.ceiling_flat == map.sky_flat;
}

/// A textured part of a wall.
struct tier {
    texture_id texture = texture_id::none;
    /// The texture's row that is level with the eye.
    fixed eye_row;

    [[nodiscard]] constexpr bool exists() const noexcept { return texture != texture_id::none; }
};

/// Which sprites behind a wall are cut by its opening.
struct silhouette {
    /// Those that reach below this height are cut from below, and those that reach above that one from above.
    fixed cuts_below = fixed::lowest();
    fixed cuts_above = fixed::highest();
    /// Nothing at all shows through.
    bool opaque = false;

    [[nodiscard]] constexpr bool cuts_any() const noexcept {
        return cuts_below != fixed::lowest() || cuts_above != fixed::highest();
    }
};

struct wall_layout {
    fixed top;
    fixed bottom;
    fixed opening_top;
    fixed opening_bottom;
    /// A one-sided wall is all upper tier.
    tier upper;
    tier lower;

    bool masked = false;
    /// Whether the front sector's plane ends here, so that the wall must mark it.
    bool ends_ceiling = true;
    bool ends_floor = true;
    silhouette outline;
};

[[nodiscard]] SPANHEAP_INLINE wall_layout lay_out_one_sided(const level& map, const segment& line,
                                                            const side& face, const sector& front,
                                                            fixed eye_z, texel_provider auto& texels) {
    const fixed texture_top = line.lower_unpegged && face.middle != texture_id::none
                                  ? front.floor + fixed::from_int(texels.wall_height(face.middle))
                                  : front.ceiling;
    return {.top = front.ceiling,
            .bottom = front.floor,
            .opening_top = front.floor,
            .opening_bottom = front.floor,
            .upper = {face.middle, texture_top - eye_z + face.y_offset},
            .lower = {},
            .masked = false,
            .ends_ceiling = shows_ceiling(map, front, eye_z),
            .ends_floor = shows_floor(front, eye_z),
            .outline = {fixed::highest(), fixed::lowest(), true}};
}

[[nodiscard]] constexpr silhouette outline_of_opening(const sector& front, const sector& back, fixed eye_z,
                                                      bool masked) noexcept {
    if (is_shut(front, back)) {
        return {fixed::highest(), fixed::lowest(), true};
    }
    // A step down hides only what stands below it. A plane that is seen from its far side hides everything.
    return {front.floor > back.floor       ? front.floor
            : back.floor > eye_z || masked ? fixed::highest()
                                           : fixed::lowest(),
            front.ceiling < back.ceiling     ? front.ceiling
            : back.ceiling < eye_z || masked ? fixed::lowest()
                                             : fixed::highest()};
}

[[nodiscard]] SPANHEAP_INLINE wall_layout lay_out_two_sided(const level& map, const segment& line,
                                                            const side& face, const sector& front,
                                                            fixed eye_z, texel_provider auto& texels) {
    const sector& back = map.sectors[line.back];
    const bool both_outdoors = front.ceiling_flat == map.sky_flat && back.ceiling_flat == map.sky_flat;
    const bool ends_both = is_shut(front, back) || back.light != front.light;

    const fixed top = both_outdoors ? back.ceiling : front.ceiling;
    const bool masked = face.middle != texture_id::none;
    tier upper;
    tier lower;
    if (back.ceiling < top && face.upper != texture_id::none) {
        const fixed texture_top =
            line.upper_unpegged ? top : back.ceiling + fixed::from_int(texels.wall_height(face.upper));
        upper = {face.upper, texture_top - eye_z + face.y_offset};
    }
    if (back.floor > front.floor) {
        lower = {face.lower, (line.lower_unpegged ? top : back.floor) - eye_z + face.y_offset};
    }
    return {.top = top,
            .bottom = front.floor,
            .opening_top = back.ceiling,
            .opening_bottom = back.floor,
            .upper = upper,
            .lower = lower,
            .masked = masked,
            .ends_ceiling = (ends_both || back.ceiling != top || back.ceiling_flat != front.ceiling_flat) &&
                            shows_ceiling(map, front, eye_z),
            .ends_floor = (ends_both || back.floor != front.floor || back.floor_flat != front.floor_flat) &&
                          shows_floor(front, eye_z),
            .outline = outline_of_opening(front, back, eye_z, masked)};
}

[[nodiscard]] SPANHEAP_INLINE wall_layout lay_out(const level& map, const segment& line, const sector& front,
                                                  fixed eye_z, texel_provider auto& texels) {
    const side& face = map.sides[line.side];
    return line.back == no_sector ? lay_out_one_sided(map, line, face, front, eye_z, texels)
                                  : lay_out_two_sided(map, line, face, front, eye_z, texels);
}

/// The row of a masked texture that is level with the eye.
[[nodiscard]] constexpr fixed masked_eye_row(const level& map, const segment& line, int texture_height,
                                             fixed eye_z) noexcept {
    const sector& front = map.sectors[line.front];
    const sector& back = map.sectors[line.back];
    const fixed texture_top = line.lower_unpegged
                                  ? max_of(front.floor, back.floor) + fixed::from_int(texture_height)
                                  : min_of(front.ceiling, back.ceiling);
    return texture_top - eye_z + map.sides[line.side].y_offset;
}

} // namespace spanheap::scene::detail
