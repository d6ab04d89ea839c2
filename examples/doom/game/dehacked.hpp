// The DEHACKED lump, by which an IWAD brings its own texts, par times and small changes to animations.
#pragma once

#include "game/basics.hpp"
#include "wad/archive.hpp"

#include <map>
#include <string_view>
#include <vector>

namespace doom {

/// Another picture for one of Doom's numbered animation frames.
struct frame_change {
    int frame = 0;
    /// The sprite's frame letter from 0, plus 32768 for full brightness.
    int picture = 0;
};

struct par_time {
    /// Episode 0 stands for Doom II.
    map_id level;
    int seconds = 0;
};

/// A default one changes nothing.
struct dehacked {
    /// By upper-case name, such as GOTARMOR.
    std::map<std::string, std::string, std::less<>> strings;
    std::vector<par_time> pars;
    std::vector<frame_change> frames;
    /// One line for each kind of change that the patch makes and this game does not apply.
    std::vector<std::string> warnings;

    /// The patch's text of that name, or else `fallback`.
    [[nodiscard]] std::string_view text(std::string_view name, std::string_view fallback) const;
};

/// Letter case, line ends and a byte order mark make no difference. The error names the line at fault.
/// What `text` sets takes the place of what `earlier` set.
[[nodiscard]] result<dehacked> read_dehacked(std::string_view text, dehacked earlier = {});

/// Every DEHACKED lump of the archive, one on top of the other.
[[nodiscard]] result<dehacked> load_dehacked(const archive& wads);

} // namespace doom
