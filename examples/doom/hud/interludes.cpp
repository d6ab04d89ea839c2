// The layout of the intermission and the finale.
#include "hud/interludes.hpp"

namespace doom {
namespace {

using figure = intermission::figure;

constexpr int mapped_episodes = 3;
constexpr int secret_map = 9;

/// Where each level lies on the map of its episode.
constexpr std::array<std::array<std::array<int, 2>, secret_map>, mapped_episodes> landmarks{{
    {{{185, 164}, {148, 143}, {69, 122}, {209, 102}, {116, 89}, {166, 55}, {71, 56}, {135, 29}, {71, 24}}},
    {{{254, 25}, {97, 50}, {188, 64}, {128, 78}, {214, 92}, {133, 130}, {208, 136}, {148, 140}, {235, 158}}},
    {{{156, 168}, {48, 154}, {174, 95}, {265, 75}, {130, 48}, {279, 23}, {198, 48}, {140, 25}, {281, 136}}},
}};

lump_name title_of(map_id level, edition iwad) {
    return iwad == edition::doom2 ? format("CWILV%02d", level.map - 1)
                                  : format("WILV%d%d", level.episode - 1, level.map - 1);
}

void draw_heading(const canvas& page, lump_name upper, lump_name lower) {
    page.draw_centred(upper, 2);
    page.draw_centred(lower, 2 + page.bounds(upper).height * 5 / 4);
}

/// Digits, ':' and '%' in the intermission's font, ending at `right`.
void draw_figure(const canvas& page, std::string_view text, int right, int y) {
    for (; !text.empty(); text.remove_suffix(1)) {
        const char letter = text.back();
        const lump_name picture = letter == ':'   ? "WICOLON"
                                  : letter == '%' ? "WIPCNT"
                                                  : format("WINUM%c", letter);
        right -= page.bounds(letter == ':' || letter == '%' ? picture : "WINUM0").width;
        page.draw(picture, right, y);
    }
}

void draw_score(const canvas& page, const intermission& state) {
    constexpr int margin = 50;
    for (int y = margin;
         const auto& [label, which] :
         {std::pair{"WIOSTK", figure::kills}, {"WIOSTI", figure::items}, {"WISCRT2", figure::secrets}}) {
        page.draw(label, margin, y);
        if (const int percent = state.shown(which); percent >= 0) {
            draw_figure(page, format("%d%%", percent), grid_width - margin + page.bounds("WIPCNT").width, y);
        }
        y += page.bounds("WINUM0").height * 3 / 2;
    }
    const auto draw_time = [&](lump_name label, figure which, int left) {
        constexpr int inset = 16;
        page.draw(label, left + inset, bar_top);
        if (const int seconds = state.shown(which); seconds >= 0) {
            draw_figure(page, format("%d:%02d", seconds / 60, seconds % 60), left + grid_width / 2 - inset,
                        bar_top);
        }
    };
    draw_time("WITIME", figure::time, 0);
    if (state.report().par_seconds) {
        draw_time("WIPAR", figure::par, grid_width / 2);
    }
}

/// Marks a level with the first of the pictures that fits on the screen.
void mark(const canvas& page, map_id level, std::initializer_list<lump_name> pictures) {
    if (level.map < 1 || level.map > secret_map) {
        return;
    }
    const auto [x, y] =
        landmarks[static_cast<std::size_t>(level.episode - 1)][static_cast<std::size_t>(level.map - 1)];
    for (const lump_name picture : pictures) {
        const rectangle box = page.bounds(page.art().find_patch(picture), x, y);
        if (box.x >= 0 && box.y >= 0 && box.x + box.width < grid_width && box.y + box.height < grid_height) {
            page.draw(picture, x, y);
            return;
        }
    }
}

void draw_route(const canvas& page, const intermission& state) {
    const level_report& report = state.report();
    const int episode = report.finished.episode;
    const int furthest = report.finished.map == secret_map ? report.next.map - 1 : report.finished.map;
    for (int map = 1; map <= secret_map; ++map) {
        if (map <= furthest || (map == secret_map && report.secret_visited)) {
            mark(page, {episode, map}, {"WISPLAT"});
        }
    }
    if (state.pointer_lit()) {
        mark(page, {episode, report.next.map}, {"WIURH0", "WIURH1"});
    }
}

} // namespace

void draw_intermission(const canvas& page, const intermission& state, edition iwad) {
    const level_report& report = state.report();
    page.draw_page(state.background());
    for (const placed_picture& decoration : state.decorations()) {
        page.draw(decoration.lump, decoration.x, decoration.y);
    }
    if (state.now() == intermission::stage::score) {
        draw_heading(page, title_of(report.finished, iwad), "WIF");
        draw_score(page, state);
        return;
    }
    if (iwad != edition::doom2 && report.finished.episode <= mapped_episodes) {
        draw_route(page, state);
    }
    // After Doom II's last level there is none to announce.
    if (iwad != edition::doom2 || report.finished.map != 30) {
        draw_heading(page, "WIENTER", title_of(report.next, iwad));
    }
}

void draw_finale(const canvas& page, const finale& state) {
    switch (state.now()) {
    case finale::stage::text:
    case finale::stage::over:
        page.tile(state.typed().flat);
        page.write(state.typed().text, 10, 10);
        break;
    case finale::stage::picture:
        page.draw_page(state.picture());
        break;
    case finale::stage::scroll: {
        page.clear();
        const canvas window = page.clipped({0, 0, grid_width, grid_height});
        window.draw("PFUB2", -state.scroll(), 0);
        window.draw("PFUB1", grid_width - state.scroll(), 0);
        if (state.end_sign() >= 0) {
            page.draw(format("END%d", state.end_sign()), 108, 68);
        }
        break;
    }
    case finale::stage::cast:
        page.draw_page("BOSSBACK");
        page.write(state.cast().name(), (grid_width - page.width_of(state.cast().name())) / 2, 180);
        if (const scene::sprite_frame* pose = state.cast().picture()) {
            page.draw(pose->images[0], grid_width / 2, 170);
        }
        break;
    }
}

} // namespace doom
