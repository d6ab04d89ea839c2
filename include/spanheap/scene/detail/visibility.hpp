// One frame, from the walk of the BSP tree to a finished draw list.
#pragma once

#include <spanheap/scene/detail/sprites.hpp>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

template <class Projection>
class visibility {
public:
    explicit visibility(const lens& optics)
        : size_{optics.cells_across(), optics.view.height}, projection_(optics), planes_(size_),
          walls_(size_), sprites_(size_) {}

    template <texel_provider Provider>
    void look(const level& map, const camera& eye, Provider& texels, sprite_source auto& sprites_in,
              std::span<const overlay> overlays, const shortcuts& style, draw_list& list, int& fuzz_phase) {
        frame<Projection, Provider> now{map, eye, projection_, texels, {texels.shades(), eye}, list};
        list.restart(size_, style, now.light.fuzz());
        projection_.aim(eye);
        planes_.clear();
        walls_.clear();
        sprites_.clear();
        if (++frame_number_ == 0) {
            sectors_.clear();
            frame_number_ = 1;
        }
        sectors_.resize(map.sectors.size());

        walk(now, sprites_in);
        planes_.emit(now);
        sprites_.emit(now, walls_, overlays, fuzz_phase);
    }

private:
    /// The far half of a node, put off until the near half is done.
    struct far_half {
        const box* bounds;
        std::uint32_t child;
    };

    /// What the first of a sector's subsectors in a frame finds for all of them.
    struct sector_visit {
        std::size_t frame_number = 0;
        plane_set::id floor = 0;
        plane_set::id ceiling = 0;
    };

    /// Visits the subsectors from front to back, without recursion, so that a deep tree cannot use up the
    /// stack.
    template <class Provider>
    void walk(frame<Projection, Provider>& now, auto& sprites_in) {
        far_halves_.clear();
        for (std::uint32_t child = now.map.root();;) {
            while ((child & leaf_bit) == 0) {
                const node& split = now.map.nodes[child];
                const std::size_t near_side = is_left_of(split.origin, split.delta, now.eye.position) ? 1 : 0;
                far_halves_.add(&split.bounds[1 - near_side], split.children[1 - near_side]);
                child = split.children[near_side];
            }
            visit(now, now.map.subsectors[child & ~leaf_bit], sprites_in);
            far_half next{};
            do {
                if (far_halves_.empty()) {
                    return;
                }
                next = far_halves_.pop_back();
            } while (!may_show(*next.bounds, now.eye.position));
            child = next.child;
        }
    }

    /// Tests the line between the two corners that make the box's outline.
    [[nodiscard]] SPANHEAP_INLINE bool may_show(const box& bounds, point eye) const noexcept {
        const bool west = eye.x <= bounds.left;
        const bool east = !west && eye.x >= bounds.right;
        const bool north = eye.y >= bounds.top;
        const bool south = !north && eye.y <= bounds.bottom;
        if (!(west || east || north || south)) {
            return true;
        }
        const point leftmost{north || (east && !south) ? bounds.right : bounds.left,
                             west || (north && !east) ? bounds.top : bounds.bottom};
        const point rightmost{south || (east && !north) ? bounds.right : bounds.left,
                              east || (north && !west) ? bounds.top : bounds.bottom};
        const auto seen = projection_.sight(leftmost, rightmost);
        return !seen.faces_camera || walls_.can_see(seen.columns);
    }

    template <class Provider>
    void visit(frame<Projection, Provider>& now, const subsector& leaf, auto& sprites_in) {
        const sector& heights = now.map.sectors[leaf.sector];
        sector_visit& first = sectors_[leaf.sector];
        if (std::exchange(first.frame_number, frame_number_) != frame_number_) {
            first.floor = shows_floor(heights, now.eye.z)
                              ? planes_.find(now.map, heights.floor, heights.floor_flat, heights.light)
                              : 0;
            first.ceiling = shows_ceiling(now.map, heights, now.eye.z)
                                ? planes_.find(now.map, heights.ceiling, heights.ceiling_flat, heights.light)
                                : 0;
            const light_falloff light = now.light.in_sector(heights.light);
            sprites_in(leaf.sector, [&](const sprite& thing) { sprites_.add(now, thing, light); });
        }
        room inside{heights, first.floor, first.ceiling};
        for (const segment& line : now.map.segments.subspan(leaf.first_segment, leaf.segment_count)) {
            walls_.add(now, line, inside, planes_);
        }
    }

    extent size_;
    Projection projection_;
    plane_set planes_;
    wall_set<Projection> walls_;
    sprite_set<Projection> sprites_;
    std::vector<sector_visit> sectors_;
    std::size_t frame_number_ = 0;
    batch<far_half> far_halves_;
};

} // namespace spanheap::scene::detail
