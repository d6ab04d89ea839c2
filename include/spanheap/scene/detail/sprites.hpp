// Everything with holes, from back to front: sprites, the masked walls between them, and overlays.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/scene/detail/occluders.hpp>
#include <spanheap/scene/detail/posts.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

template <class Projection>
class sprite_set {
public:
    explicit sprite_set(extent view) : height_(view.height), windows_(view) {}

    void clear() noexcept {
        sprites_.clear();
        by_distance_.clear();
        special_.clear();
    }

    SPANHEAP_INLINE void add(frame<Projection>& now, texel_provider auto& texels, const sprite& thing,
                             upright_light sector_light) {
        const auto where = now.projection.locate(thing.position);
        if (!where) {
            return;
        }
        // Each image serves an eighth of a turn, centred on its direction.
        const angle turn = thing.frame->rotates ? now.projection.bearing_of(thing.position) - thing.facing +
                                                      angle::from_raw(0x9000'0000)
                                                : angle{};
        const sprite_image image = thing.frame->images[turn.raw() >> 29];
        const patch& picture = texels.sprite(image.patch);
        const fixed top = thing.z + fixed::from_int(picture.origin_y);
        const auto place = now.projection.place(*where, top - now.eye.z, picture, image.mirrored);
        if (place.columns.empty()) {
            return;
        }
        const upright_light light =
            thing.style == sprite_style::bright ? now.light.full_bright() : sector_light;
        const paint finish{light.at(now.projection.scale_step(place.scale)), thing.translation,
                           thing.style == sprite_style::fuzz};
        by_distance_.add(place.scale, by_distance_.size());
        sprites_.add(place, picture, finish, thing.position, thing.z, top);
    }

    void emit_all(frame<Projection>& now, texel_provider auto& texels, occluder_set<Projection>& walls,
                  std::span<const overlay> overlays, int& fuzz_phase) {
        // They were found from front to back, more or less, which is the cheapest order to sort them into.
        std::sort(by_distance_.begin(), by_distance_.end());
        while (!by_distance_.empty()) {
            placed_sprite& thing = sprites_[by_distance_.pop_back().index];
            if (walls.has_masked()) {
                emit_masked_behind(now, texels, walls, thing.place.columns,
                                   [&](const occluder& wall) { return is_behind(wall, thing); });
            }
            if (clip(walls, thing)) {
                emit_picture(now, thing.place, thing.picture, thing.finish, fuzz_phase);
            }
        }
        emit_masked_behind(now, texels, walls, {0, now.list->size.width},
                           [](const occluder&) { return true; });
        for (const overlay& next : overlays) {
            emit_overlay(now, texels, next, fuzz_phase);
        }
        now.list->end_layer();
    }

private:
    using placement = typename Projection::placement;
    using occluder = typename occluder_set<Projection>::occluder;

    struct paint {
        lit shade;
        const colormap* translation;
        bool fuzz;
    };

    struct placed_sprite {
        placement place;
        patch picture;
        paint finish;
        point position;
        fixed bottom;
        fixed top;
    };

    /// The nearer comes first, and of two at one distance the later.
    struct rank {
        typename Projection::scale scale;
        std::size_t index;

        friend constexpr bool operator<(rank a, rank b) noexcept {
            return a.scale != b.scale ? a.scale > b.scale : a.index > b.index;
        }
    };

    [[nodiscard]] SPANHEAP_INLINE static bool is_behind(const occluder& wall,
                                                        const placed_sprite& thing) noexcept {
        return wall.nearest < thing.place.scale ||
               (wall.farthest < thing.place.scale &&
                !is_left_of(wall.line->from, wall.line->to - wall.line->from, thing.position));
    }

    /// Narrows the sprite's windows and columns by the walls in front of it. Returns whether any are left.
    SPANHEAP_NOINLINE SPANHEAP_FLATTEN bool clip(occluder_set<Projection>& walls, placed_sprite& thing) {
        column_range shown = thing.place.columns;
        windows_.open(shown);
        // A farther wall's windows lie within a nearer one's, so only the first cut of a column counts.
        column_range uncut_below = shown;
        const auto may_cut = [&](const typename occluder_set<Projection>::reach& group) {
            return group.nearest >= thing.place.scale &&
                   (thing.top > group.cuts_above ||
                    (thing.bottom < group.cuts_below && !uncut_below.empty()));
        };
        walls.for_each_occluder(shown, may_cut, [&](const occluder& wall) {
            if (wall.nearest < thing.place.scale || !wall.columns.meets(shown) || is_behind(wall, thing)) {
                return true;
            }
            const column_range shared = wall.columns & shown;
            stored_rows* const windows = windows_.data();
            if (wall.outline.opaque) {
                make_empty(windows + shared.left, shared.size());
                shown.trim(shared);
                return !shown.empty();
            }
            if (thing.top > wall.outline.cuts_above) {
                const stored_rows* opening = walls.windows_of(wall, shared.left);
                for (stored_rows& window : std::span{windows + shared.left, windows + shared.right}) {
                    window.top = max_of(window.top, opening++->top);
                }
            }
            if (!uncut_below.empty() && thing.bottom < wall.outline.cuts_below) {
                const stored_rows* opening = walls.windows_of(wall, shared.left);
                for (stored_rows& window : std::span{windows + shared.left, windows + shared.right}) {
                    window.bottom = min_of(window.bottom, opening++->bottom);
                }
                uncut_below.trim(shared);
            }
            return true;
        });
        thing.place.u.value = thing.place.u.after(shown.left - thing.place.columns.left);
        thing.place.columns = shown;
        return !shown.empty();
    }

    SPANHEAP_INLINE void emit_picture(frame<Projection>& now, const placement& place, const patch& picture,
                                      const paint& finish, int& fuzz_phase) {
        draw_list& list = *now.list;
        const bool is_plain = !finish.fuzz && finish.translation == nullptr;
        add_picture(is_plain ? list.posts : special_, now.projection, place, picture, finish.shade,
                    windows_.data());
        if (!is_plain) {
            convert_special(list, finish, fuzz_phase);
        }
    }

    /// Moves the strokes of a fuzzy or translated picture to a layer of their own kind.
    SPANHEAP_NOINLINE void convert_special(draw_list& list, const paint& finish, int& fuzz_phase) {
        for (const auto& [run, sample, shade] : special_) {
            if (!finish.fuzz) {
                list.translated_posts.add(run, sample, translated{*finish.translation, *shade.light});
            } else if (list.style.fuzz == fuzz_style::classic) {
                const fuzz_column shimmer{run.x, run.top, run.bottom, fuzz_phase};
                list.fuzz.add(shimmer);
                fuzz_phase = shimmer.next_phase(height_);
            } else {
                list.ghosts.add(run, sample, shade);
            }
        }
        special_.clear();
        list.end_layer();
    }

    SPANHEAP_INLINE void emit_masked_behind(frame<Projection>& now, texel_provider auto& texels,
                                            occluder_set<Projection>& walls, column_range columns,
                                            auto lies_behind) {
        walls.for_each_masked(columns, [&](const occluder& wall) {
            if (const column_range shared = wall.columns & columns; !shared.empty() && lies_behind(wall)) {
                emit_masked(now, texels.masked(now.map.sides[wall.line->side].middle), walls, wall, shared);
            }
        });
    }

    /// Draws those of the wall's columns that no farther sprite has already called for.
    SPANHEAP_NOINLINE static void emit_masked(frame<Projection>& now, const patch& texture,
                                              occluder_set<Projection>& walls, const occluder& wall,
                                              column_range columns) {
        const Projection& projection = now.projection;
        const typename Projection::wall& face = walls.face_of(wall);
        const repeating_columns across{static_cast<std::size_t>(texture.width)};
        const fixed eye_row = masked_eye_row(now.map, *wall.line, texture.height, now.eye.z);
        const upright_light light = now.light.on_wall(*wall.line, now.map.sectors[wall.line->front]);
        batch<post_stroke>::appender strokes{now.list->posts};
        for (int x = columns.left; x < columns.right; ++x) {
            const row_range window = *walls.windows_of(wall, x);
            if (std::exchange(*walls.pending_of(wall, x), 0) == 0 || window.empty()) {
                continue;
            }
            const auto scale = face.scales.after(x - wall.columns.left);
            const auto step = projection.step_of(scale);
            const auto index = static_cast<int>(across.index_of(face.texture_column(x, step)));
            add_posts(strokes, projection.ruler_for(eye_row, scale, step), texture.column(index), x, 0,
                      window, light.at(projection.scale_step(scale)));
        }
    }

    void emit_overlay(frame<Projection>& now, texel_provider auto& texels, const overlay& next,
                      int& fuzz_phase) {
        const patch& picture = texels.sprite(next.image.patch);
        const fixed eye_row = horizon_row - next.y + fixed::from_int(picture.origin_y);
        const placement place = now.projection.place_overlay(next.x - fixed::from_int(doom_frame.width / 2),
                                                             eye_row, picture, next.image.mirrored);
        if (place.columns.empty()) {
            return;
        }
        const sector& around =
            now.map.sectors[now.map.subsectors[subsector_at(now.map, now.eye.position)].sector];
        const upright_light light =
            next.style == sprite_style::bright ? now.light.full_bright() : now.light.in_sector(around.light);
        windows_.open(place.columns);
        emit_picture(now, place, picture,
                     {light.at(now.projection.scale_step(Projection::largest_scale)), nullptr,
                      next.style == sprite_style::fuzz},
                     fuzz_phase);
    }

    int height_;
    batch<placed_sprite> sprites_;
    batch<rank> by_distance_;
    batch<post_stroke> special_;
    window_row windows_;
};

} // namespace spanheap::scene::detail
