// Demos in the format of Doom 1.9: a header of 13 bytes, four bytes a tic, and an end mark.
#pragma once

#include "game/basics.hpp"
#include "wad/bytes.hpp"
#include "wad/error.hpp"

namespace doom {

struct demo {
    settings setup;
    std::vector<command> commands;
};

/// The error says what the data is, if it is not a single-player demo of version 109.
[[nodiscard]] result<demo> read_demo(byte_view data);

[[nodiscard]] bytes write_demo(const demo& recording);

/// The nearest command that a demo can hold. While recording, the game must be given this one.
[[nodiscard]] command recordable(command wanted);

} // namespace doom
