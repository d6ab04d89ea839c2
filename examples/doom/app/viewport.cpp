// Where the game meets the library's renderer.
#include "app/viewport.hpp"

#include "game/game.hpp"

#include <spanheap/scene/renderer.hpp>

namespace doom {

rectangle view_on_grid(int size) {
    if (size == view_settings::largest) {
        return {0, 0, grid_width, grid_height};
    }
    const int width = grid_width * size / view_settings::normal;
    const int height = bar_top * size / view_settings::normal / 8 * 8;
    return {(grid_width - width) / 2, (bar_top - height) / 2, width, height};
}

struct viewport::state {
    screen draw(const screen& frame, view_settings view, graphics& art, const scene::level& level,
                const scene::camera& eye, const std::optional<sprites>& things,
                std::span<const scene::overlay> overlays) {
        const rectangle area = canvas{frame, art}.stretched().pixels_of(view_on_grid(view.size));
        const scene::lens wanted{
            {frame.width, frame.height}, {area.width, area.height}, 1 << static_cast<int>(view.detail)};
        if (std::exchange(optics, wanted) != wanted) {
            renderer.set_lens(wanted);
        }
        const auto source = [&](std::uint32_t sector, auto&& visit) {
            if (things) {
                (*things)(sector, visit);
            }
        };
        const scene::draw_list& list = renderer.look(level, eye, art, source, overlays);

        const screen pixels = frame.region(area.x, area.y, area.width, area.height);
        switch (view.detail) {
        case detail_level::high:
            scene::rasterize(list, pixels);
            break;
        case detail_level::low:
            scene::rasterize(list, widened<2>(pixels));
            break;
        case detail_level::potato:
            scene::rasterize(list, widened<4>(pixels));
            break;
        }
        return pixels;
    }

    scene::lens optics{scene::doom_frame, {grid_width, bar_top}};
    scene::renderer renderer{optics};
};

viewport::viewport() : state_(std::make_unique<state>()) {}
viewport::~viewport() = default;

screen viewport::draw(const screen& frame, view_settings view, graphics& art, const game& played) {
    return state_->draw(frame, view, art, played.current_map().level(), played.camera(art), played.things(),
                        played.overlays().view());
}

screen viewport::draw(const screen& frame, view_settings view, graphics& art, const scene::level& level,
                      const scene::camera& eye) {
    return state_->draw(frame, view, art, level, eye, std::nullopt, {});
}

int viewport::fuzz_phase() const {
    return state_->renderer.fuzz_phase();
}

} // namespace doom
