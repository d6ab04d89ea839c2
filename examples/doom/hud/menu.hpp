// The menu: a new game, the picture's detail and size, and quitting.
#pragma once

#include "game/sound.hpp"
#include "hud/canvas.hpp"

#include <spanheap/scene/shortcuts.hpp>

namespace doom {

/// Each is twice as coarse across as the one before.
enum class detail_level : std::uint8_t { high, low, potato };

/// As the command line and the menu spell them.
inline constexpr std::array<std::string_view, 3> detail_names{"high", "low", "potato"};

struct view_settings {
    static constexpr int smallest = 3;
    /// The view fills the frame above the status bar.
    static constexpr int normal = 10;
    /// The view fills the whole frame.
    static constexpr int largest = 11;

    detail_level detail = detail_level::high;
    /// Up to `normal`, tenths of the frame's width.
    int size = normal;
    /// The viewport supplies the blend table.
    scene::shortcuts shortcuts{};

    void resize(int steps) noexcept { size = std::clamp(size + steps, smallest, largest); }
    void cycle_detail(int steps) noexcept {
        detail = static_cast<detail_level>((static_cast<int>(detail) + steps + 3) % 3);
    }

    friend constexpr bool operator==(view_settings, view_settings) = default;
};

enum class menu_key : std::uint8_t { up, down, left, right, accept, back };

/// What a key in the menu asks of the program.
struct menu_answer {
    sound feedback = sound::none;
    /// With only the skill and the level set.
    std::optional<settings> new_game;
    bool quit = false;
};

class menu {
public:
    explicit menu(edition iwad) : iwad_(iwad) {}

    [[nodiscard]] bool is_open() const noexcept { return page_ != page::closed; }
    void toggle() noexcept { show(is_open() ? page::closed : page::main); }

    /// While it is open.
    [[nodiscard]] menu_answer press(menu_key key, view_settings& view);
    /// `tic` makes the cursor blink.
    void draw(const canvas& frame, const view_settings& view, int tic) const;

private:
    enum class page : std::uint8_t { main, episode, skill, options, closed };

    void show(page next, int cursor = 0) noexcept {
        page_ = next;
        cursor_ = cursor;
    }
    [[nodiscard]] int item_count() const;
    [[nodiscard]] menu_answer accept();
    void go_back();

    edition iwad_;
    page page_ = page::closed;
    int cursor_ = 0;
    int episode_ = 1;
};

} // namespace doom
