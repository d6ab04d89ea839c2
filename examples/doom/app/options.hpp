// The command line, in Doom's own style: one dash, any letter case, and the values after each flag.
#pragma once

#include "hud/menu.hpp"

namespace doom {

/// Some flags mean something on only one of them.
enum class host : std::uint8_t { desktop, dos };

struct screenshot {
    /// A tic or a view, from 1.
    int number = 0;
    std::string path;
};

struct options {
    static constexpr extent smallest_frame{32, 20};
    static constexpr int most_threads = 64;

    std::string iwad;
    std::vector<std::string> pwads;

    /// Its level is not set: what `warp` means depends on the IWAD.
    settings rules;
    /// None, a map, or an episode and a map.
    std::vector<int> warp;
    /// A flag asked for a game, in place of the title.
    bool starts_game = false;

    /// A lump or a file.
    std::string demo;
    bool times_demo = false;
    std::string record;
    std::string views;
    std::string trace;
    std::optional<screenshot> shot;

    bool headless = false;
    bool full_screen = false;
    bool draws = true;
    bool sound = true;
    bool music = true;
    std::optional<extent> geometry;
    view_settings view;
    spanheap::isa kernels = spanheap::best_isa();
    int threads = 1;
    /// Only the bytes of a back buffer that have changed go to video memory.
    std::optional<bool> present_differences;
    bool unrolled_loops = true;
    bool help = false;
};

/// Takes the arguments after the program's name.
[[nodiscard]] result<options> parse_options(std::span<const char* const> arguments, host system);

[[nodiscard]] std::string usage(host system);

/// `rules` with the level that `warp` names in that IWAD.
[[nodiscard]] result<settings> starting_rules(const options& chosen, edition iwad);

} // namespace doom
