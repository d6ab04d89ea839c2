// The menu's pages, drawn with the WAD's own pictures.
#include "hud/menu.hpp"

namespace doom {
namespace {

struct page_layout {
    lump_name heading;
    int heading_y = 0;
    int left = 0;
    std::array<lump_name, 5> items;
};

/// In the order of `menu::page`.
constexpr std::array<page_layout, 4> layouts{{
    {"M_DOOM", 2, 97, {"M_NGAME", "M_OPTION", "M_QUITG"}},
    {"M_EPISOD", 38, 48, {"M_EPI1", "M_EPI2", "M_EPI3", "M_EPI4"}},
    {"M_SKILL", 38, 48, {"M_JKILL", "M_ROUGH", "M_HURT", "M_ULTRA", "M_NMARE"}},
    {"M_OPTTTL", 38, 48, {"M_DETAIL", "M_SCRNSZ"}},
}};

constexpr int new_game_item = 0;
constexpr int options_item = 1;
constexpr int quit_item = 2;
constexpr int detail_item = 0;
constexpr int size_item = 1;

constexpr int first_row = 72;
constexpr int row_height = 16;

void draw_slider(const canvas& frame, int x, int y, int notches, int position) {
    constexpr int notch_width = 8;
    frame.draw("M_THERML", x, y);
    for (int i = 1; i <= notches; ++i) {
        frame.draw("M_THERMM", x + i * notch_width, y);
    }
    frame.draw("M_THERMR", x + (notches + 1) * notch_width, y);
    frame.draw("M_THERMO", x + (position + 1) * notch_width, y);
}

} // namespace

int menu::item_count() const {
    const auto& items = layouts[static_cast<std::size_t>(page_)].items;
    return page_ == page::episode
               ? episode_count(iwad_)
               : static_cast<int>(std::find(items.begin(), items.end(), lump_name{}) - items.begin());
}

menu_answer menu::press(menu_key key, view_settings& view) {
    if (key == menu_key::up || key == menu_key::down) {
        cursor_ = (cursor_ + (key == menu_key::down ? 1 : item_count() - 1)) % item_count();
        return {sound::lift_stop, {}};
    }
    if (key == menu_key::back) {
        go_back();
        return {sound::switch_click, {}};
    }
    if (page_ != page::options) {
        return key == menu_key::accept ? accept() : menu_answer{};
    }
    const int steps = key == menu_key::left ? -1 : 1;
    if (cursor_ == detail_item) {
        view.cycle_detail(steps);
    } else {
        view.resize(steps);
    }
    return {sound::grinding, {}};
}

menu_answer menu::accept() {
    menu_answer answer{sound::pistol, {}};
    if (page_ == page::skill) {
        answer.new_game = settings{static_cast<skill>(cursor_), {episode_, 1}};
        show(page::closed);
    } else if (page_ == page::episode || (cursor_ == new_game_item && episode_count(iwad_) == 1)) {
        episode_ = cursor_ + 1;
        show(page::skill, static_cast<int>(skill::medium));
    } else if (cursor_ == quit_item) {
        answer.quit = true;
    } else {
        show(cursor_ == options_item ? page::options : page::episode);
    }
    return answer;
}

void menu::go_back() {
    if (page_ == page::skill && episode_count(iwad_) > 1) {
        show(page::episode, episode_ - 1);
    } else {
        show(page_ == page::main ? page::closed : page::main,
             page_ == page::options ? options_item : new_game_item);
    }
}

void menu::draw(const canvas& frame, const view_settings& view, int tic) const {
    const page_layout& layout = layouts[static_cast<std::size_t>(page_)];
    const auto row = [](int item) { return first_row + item * row_height; };
    frame.dim();
    frame.draw_centred(layout.heading, layout.heading_y);
    for (int i = 0; i < item_count(); ++i) {
        frame.draw(layout.items[static_cast<std::size_t>(i)], layout.left, row(i));
    }
    frame.draw(tic % 16 < 8 ? "M_SKULL1" : "M_SKULL2", layout.left - 32, row(cursor_) - 5);
    if (page_ == page::options) {
        frame.write(detail_names[static_cast<std::size_t>(view.detail)],
                    layout.left + frame.bounds("M_DETAIL").width + 8, row(detail_item) + 4);
        draw_slider(frame, layout.left, row(size_item + 1),
                    view_settings::largest - view_settings::smallest + 1,
                    view.size - view_settings::smallest);
    }
}

} // namespace doom
