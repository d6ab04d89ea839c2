// Reads and writes demos of version 109.
#include "game/demo.hpp"

namespace doom {

namespace {

constexpr std::uint8_t demo_version = 109;
constexpr std::uint8_t end_mark = 0x80;

const char* origin_of(int version) {
    if (version <= 4) {
        return "Doom 1.2 or earlier";
    }
    if (version >= 104 && version <= 111) {
        return version == 111 ? "Doom 1.91, with fine turning" : "another release of Doom";
    }
    return version >= 200 ? "Boom or a later port" : "no known engine";
}

} // namespace

result<demo> read_demo(byte_view data) {
    byte_reader in{data};
    const int version = in.u8();
    if (version != demo_version && !in.overran()) {
        return fail("the demo is of version %d (%s); only version 109 can be played", version,
                    origin_of(version));
    }
    demo read;
    const int difficulty = in.u8();
    read.setup.start.episode = in.u8();
    read.setup.start.map = in.u8();
    const bool is_deathmatch = in.u8() != 0;
    read.setup.respawn = in.u8() != 0;
    read.setup.fast = in.u8() != 0;
    read.setup.no_monsters = in.u8() != 0;
    const int viewpoint = in.u8();
    const bool has_first_player = in.u8() != 0;
    const bool has_others =
        std::ranges::any_of(in.take(3), [](std::uint8_t present) { return present != 0; });
    if (in.overran()) {
        return fail("the demo is cut short in its header");
    }
    if (is_deathmatch || viewpoint != 0 || !has_first_player || has_others) {
        return fail("the demo is of a multiplayer game; only single-player demos can be played");
    }
    if (difficulty > static_cast<int>(skill::nightmare)) {
        return fail("the demo has skill %d; there are only 1 to 5", difficulty + 1);
    }
    read.setup.difficulty = static_cast<skill>(difficulty);

    read.commands.reserve(in.remaining() / 4);
    for (std::uint8_t forward = in.u8(); forward != end_mark; forward = in.u8()) {
        read.commands.push_back({static_cast<std::int8_t>(forward), static_cast<std::int8_t>(in.u8()),
                                 static_cast<std::int16_t>(in.u8() << 8), in.u8()});
        if (in.overran()) {
            return fail("the demo is cut short after %zu tics", read.commands.size() - 1);
        }
    }
    return read;
}

bytes write_demo(const demo& recording) {
    bytes out;
    const auto put = [&](auto... values) { (out.push_back(static_cast<std::uint8_t>(values)), ...); };
    const settings& setup = recording.setup;
    put(demo_version, setup.difficulty, setup.start.episode, setup.start.map);
    put(/*deathmatch*/ false, setup.respawn, setup.fast, setup.no_monsters);
    put(/*viewpoint*/ 0, /*the four players*/ true, false, false, false);
    for (const command wanted : recording.commands) {
        const command input = recordable(wanted);
        put(input.forward, input.side, input.turn >> 8, input.buttons);
    }
    put(end_mark);
    return out;
}

command recordable(command wanted) {
    wanted.forward = std::max<std::int8_t>(wanted.forward, -127); // -128 is the end mark.
    wanted.turn = static_cast<std::int16_t>((wanted.turn + 0x80) & 0xff00);
    return wanted;
}

} // namespace doom
