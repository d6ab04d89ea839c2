// A node builder rounds the points at which it splits a line. Above 320x200 the bend shows, as slivers of
// floor and as jumps in the texture.
#include "wad/map_parts.hpp"

namespace doom {
namespace {

std::uint64_t key_of(scene::point p) {
    return std::uint64_t{p.x.bits()} << 32 | p.y.bits();
}

/// A line's ends are whole units.
struct line_direction {
    std::int64_t x;
    std::int64_t y;

    explicit line_direction(const map_line& line)
        : x(line.to.x.floor() - line.from.x.floor()), y(line.to.y.floor() - line.from.y.floor()) {}

    [[nodiscard]] std::int64_t along(scene::point from, scene::point to) const {
        return (std::int64_t{to.x.raw()} - from.x.raw()) * x + (std::int64_t{to.y.raw()} - from.y.raw()) * y;
    }

    [[nodiscard]] std::int64_t across(scene::point from, scene::point to) const {
        return (std::int64_t{to.x.raw()} - from.x.raw()) * y - (std::int64_t{to.y.raw()} - from.y.raw()) * x;
    }
};

/// The nearest point of the line, if `p` is no further from it than rounding explains.
scene::point onto(const map_line& line, scene::point p) {
    const line_direction d{line};
    const std::int64_t off = d.across(line.from, p);
    if (std::abs(off) >= (std::abs(d.x) + std::abs(d.y)) << 16) {
        return p;
    }
    const std::int64_t square = d.x * d.x + d.y * d.y;
    return {p.x - spanheap::fixed::wrap(off * d.y / square), p.y + spanheap::fixed::wrap(off * d.x / square)};
}

} // namespace

scene::level map::straightened_level() const {
    if (straightened.size() != segments.size()) {
        // A split that fell on the end of another line stays, so that they stay joined.
        std::vector<std::uint64_t> corners;
        for (const map_line& line : lines) {
            corners.insert(corners.end(), {key_of(line.from), key_of(line.to)});
        }
        std::sort(corners.begin(), corners.end());
        const auto is_split = [&](scene::point p) {
            return !std::binary_search(corners.begin(), corners.end(), key_of(p));
        };

        straightened = segments;
        for (std::size_t i = 0; scene::segment & piece : straightened) {
            const map_line& line = lines[segment_lines[i++]];
            if (line.from.x == line.to.x || line.from.y == line.to.y) {
                continue;
            }
            piece.to = is_split(piece.to) ? onto(line, piece.to) : piece.to;
            if (is_split(piece.from)) {
                piece.from = onto(line, piece.from);
                piece.offset = distance_between(
                    line_direction{line}.along(piece.from, piece.to) < 0 ? line.to : line.from, piece.from);
            }
        }
    }
    scene::level geometry = level();
    geometry.segments = straightened;
    return geometry;
}

} // namespace doom
