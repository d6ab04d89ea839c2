// Everything with holes, from back to front: sprites, the masked walls between them, and overlays.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>
#include <spanheap/scene/detail/walls.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

template <class Projection>
class sprite_set {
public:
    explicit sprite_set(extent view) : height_(view.height), windows_(static_cast<std::size_t>(view.width)) {}

    void clear() noexcept {
        sprites_.clear();
        by_distance_.clear();
    }

    template <class Provider>
    void add(frame<Projection, Provider>& now, const sprite& thing, const light_falloff& sector_light) {
        const auto where = now.projection.locate(thing.position);
        if (!where) {
            return;
        }
        // Each image serves an eighth of a turn, centred on its direction.
        const angle turn = thing.frame->rotates ? now.projection.bearing_of(thing.position) - thing.facing +
                                                      angle::from_raw(0x9000'0000)
                                                : angle{};
        const sprite_image image = thing.frame->images[turn.raw() >> 29];
        const patch& picture = now.texels.sprite(image.patch);
        const fixed top = thing.z + fixed::from_int(picture.origin_y);
        const auto place = now.projection.place(*where, top - now.eye.z, picture, image.mirrored);
        if (place.columns.empty()) {
            return;
        }
        const light_falloff light =
            thing.style == sprite_style::bright ? now.light.full_bright() : sector_light;
        const paint finish{light.brightened_by(now.projection.brightening(place.scale)), thing.translation,
                           thing.style == sprite_style::fuzz};
        by_distance_.emplace_back(place.scale, sprites_.size());
        sprites_.add(place, picture, finish, thing.position, thing.z, top);
    }

    template <class Provider>
    void emit(frame<Projection, Provider>& now, wall_set<Projection>& walls,
              std::span<const overlay> overlays, int& fuzz_phase) {
        std::sort(by_distance_.begin(), by_distance_.end());
        for (const auto& [scale, index] : by_distance_) {
            const placed_sprite& thing = sprites_[index];
            clip(now, walls, thing);
            emit_picture(now, thing.place, thing.picture, thing.finish, fuzz_phase);
        }
        if (walls.has_masked()) {
            walls.for_each_occluder({0, now.list.size.width},
                                    [&](const occluder& wall, column_range columns) {
                                        if (wall.is_masked()) {
                                            emit_masked(now, walls, wall, columns);
                                        }
                                    });
        }
        for (const overlay& next : overlays) {
            emit_overlay(now, next, fuzz_phase);
        }
        now.list.end_layer();
    }

private:
    using placement = typename Projection::placement;
    using occluder = typename wall_set<Projection>::occluder;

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

    void open_windows(column_range columns) noexcept {
        std::fill_n(windows_.begin() + columns.left, columns.size(), row_range{0, height_});
    }

    [[nodiscard]] SPANHEAP_INLINE static bool is_behind(const occluder& wall,
                                                        const placed_sprite& thing) noexcept {
        return wall.nearest < thing.place.scale ||
               (wall.farthest < thing.place.scale &&
                !is_left_of(wall.line->from, wall.line->to - wall.line->from, thing.position));
    }

    /// Narrows the sprite's windows by the walls in front of it, and draws the masked walls behind it.
    template <class Provider>
    SPANHEAP_NOINLINE SPANHEAP_FLATTEN void clip(frame<Projection, Provider>& now,
                                                 wall_set<Projection>& walls, const placed_sprite& thing) {
        open_windows(thing.place.columns);
        walls.for_each_occluder(thing.place.columns, [&](const occluder& wall, column_range shared) {
            if (is_behind(wall, thing)) {
                if (wall.is_masked()) {
                    emit_masked(now, walls, wall, shared);
                }
                return;
            }
            stored_rows* const windows = windows_.data() + shared.left;
            if (wall.outline.opaque) {
                make_empty(windows, shared.size());
                return;
            }
            if (thing.top > wall.outline.cuts_above) {
                const stored_rows* opening = walls.windows_of(wall, shared.left);
                for (stored_rows& window : std::span{windows, windows + shared.size()}) {
                    window.top = max_of(window.top, opening++->top);
                }
            }
            if (thing.bottom < wall.outline.cuts_below) {
                const stored_rows* opening = walls.windows_of(wall, shared.left);
                for (stored_rows& window : std::span{windows, windows + shared.size()}) {
                    window.bottom = min_of(window.bottom, opening++->bottom);
                }
            }
        });
    }

    /// Calls `add(column, post)` for the part of each post that shows through the window.
    SPANHEAP_INLINE static void for_visible_posts(const Projection& projection, std::span<const post> posts,
                                                  int x, row_range window, fixed eye_row,
                                                  typename Projection::scale scale,
                                                  typename Projection::step step, auto add) {
        for (const post& run : posts) {
            if (const row_range rows = projection.rows_of(run, eye_row, scale) & window; !rows.empty()) {
                add(projection.textured(x, rows, eye_row - fixed::from_int(run.top), step, run.texels.size()),
                    clamped{run.texels});
            }
        }
    }

    SPANHEAP_NOINLINE void for_picture_posts(const Projection& projection, const placement& place,
                                             const patch& picture, auto add) const {
        const stored_rows* const windows = windows_.data();
        auto u = place.u;
        for (int x = place.columns.left; x < place.columns.right; ++x, u.advance()) {
            if (const stored_rows window = windows[x]; !window.empty()) {
                auto index = static_cast<int>(u.value >> 32);
                if (static_cast<unsigned>(index) >= static_cast<unsigned>(picture.width)) [[unlikely]] {
                    index = index < 0 ? 0 : picture.width - 1;
                }
                for_visible_posts(projection, picture.column(index), x, window, place.eye_row, place.scale,
                                  place.step, add);
            }
        }
    }

    template <class Provider>
    SPANHEAP_INLINE void emit_picture(frame<Projection, Provider>& now, const placement& place,
                                      const patch& picture, const paint& finish, int& fuzz_phase) {
        const auto for_columns = [&](auto add) { for_picture_posts(now.projection, place, picture, add); };
        draw_list& list = now.list;
        if (finish.fuzz && list.style.fuzz != fuzz_style::classic) {
            for_columns(
                [&](const fine_column& run, clamped sample) { list.ghosts.add(run, sample, finish.shade); });
            list.end_layer();
        } else if (finish.fuzz) {
            for_columns([&](const fine_column& run, clamped /*sample*/) {
                const fuzz_column shimmer{run.x, run.top, run.bottom, fuzz_phase};
                list.fuzz.add(shimmer);
                fuzz_phase = shimmer.next_phase(height_);
            });
            list.end_layer();
        } else if (finish.translation != nullptr) {
            const translated shade{*finish.translation, *finish.shade.light};
            for_columns([&](const fine_column& run, clamped sample) {
                list.translated_posts.add(run, sample, shade);
            });
            list.end_layer();
        } else {
            for_columns([&list, shade = finish.shade](const fine_column& run, clamped sample) {
                list.posts.add(run, sample, shade);
            });
        }
    }

    /// Draws those of the wall's columns that no farther sprite has already called for.
    template <class Provider>
    SPANHEAP_NOINLINE void emit_masked(frame<Projection, Provider>& now, wall_set<Projection>& walls,
                                       const occluder& wall, column_range columns) {
        const Projection& projection = now.projection;
        const typename Projection::wall& face = walls.face_of(wall);
        const patch& texture = now.texels.masked(now.map.sides[wall.line->side].middle);
        const fixed eye_row = masked_eye_row(now.map, *wall.line, texture.height, now.eye.z);
        const light_falloff light = now.light.on_wall(*wall.line, now.map.sectors[wall.line->front]);
        for (int x = columns.left; x < columns.right; ++x) {
            const row_range window = *walls.windows_of(wall, x);
            if (std::exchange(*walls.pending_of(wall, x), 0) == 0 || window.empty()) {
                continue;
            }
            const auto scale = face.scales.after(x - wall.columns.left);
            const auto step = projection.step_of(scale);
            const lit shade = light.brightened_by(projection.brightening(scale));
            const std::size_t index = wrap_column(projection.texture_column(face, x, step),
                                                  static_cast<std::size_t>(texture.width));
            for_visible_posts(
                projection, texture.column(static_cast<int>(index)), x, window, eye_row, scale, step,
                [&](const fine_column& run, clamped sample) { now.list.posts.add(run, sample, shade); });
        }
    }

    template <class Provider>
    void emit_overlay(frame<Projection, Provider>& now, const overlay& next, int& fuzz_phase) {
        const patch& picture = now.texels.sprite(next.image.patch);
        const fixed eye_row = horizon_row - next.y + fixed::from_int(picture.origin_y);
        const placement place = now.projection.place_overlay(next.x - fixed::from_int(doom_frame.width / 2),
                                                             eye_row, picture, next.image.mirrored);
        if (place.columns.empty()) {
            return;
        }
        const sector& around =
            now.map.sectors[now.map.subsectors[subsector_at(now.map, now.eye.position)].sector];
        const light_falloff light =
            next.style == sprite_style::bright ? now.light.full_bright() : now.light.in_sector(around.light);
        open_windows(place.columns);
        emit_picture(now, place, picture,
                     {light.brightened_by(now.projection.brightening(Projection::largest_scale)), nullptr,
                      next.style == sprite_style::fuzz},
                     fuzz_phase);
    }

    int height_;
    batch<placed_sprite> sprites_;
    own_vector<std::pair<typename Projection::scale, std::size_t>> by_distance_;
    std::vector<stored_rows> windows_;
};

} // namespace spanheap::scene::detail
