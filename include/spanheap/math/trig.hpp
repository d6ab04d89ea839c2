// Trigonometry by table, with Doom's exact values. `Entry` is never given: it only puts off computing a table
// until a call needs it.
#pragma once

#include <spanheap/math/angle.hpp>
#include <spanheap/math/fixed.hpp>
#include <spanheap/math/trig_tables.hpp>

#include <cstdint>

namespace spanheap {

/// The sine at the middle of the fine step that holds `a`.
template <class Entry = std::int32_t>
[[nodiscard]] constexpr fixed sine(angle a) noexcept {
    return fixed::from_raw(sine_table<Entry>[a.fine()]);
}

/// The cosine, likewise. It can differ from `sine(a + 90_deg)` in the last place, as Doom's does.
template <class Entry = std::int32_t>
[[nodiscard]] constexpr fixed cosine(angle a) noexcept {
    return fixed::from_raw(sine_table<Entry>[a.fine() + angle::fine_steps / 4]);
}

/// The tangent, likewise.
template <class Entry = std::int32_t>
[[nodiscard]] constexpr fixed tangent(angle a) noexcept {
    return fixed::from_raw(tangent_table<Entry>[(a + 90_deg).fine() % (angle::fine_steps / 2)]);
}

/// The direction of (x, y), bit for bit as Doom finds it; 0 for the origin. It is good to a fine step or two
/// while the longer coordinate is from 8 to 32767 and the shorter is under 8192.
template <class Entry = std::uint32_t>
[[nodiscard]] constexpr angle direction_of(fixed x, fixed y) noexcept {
    if (x == fixed{} && y == fixed{}) {
        return {};
    }
    // Each is all ones or zero. Octants come in no order that a branch predictor could learn.
    const std::uint32_t left = (x >> 31).bits();
    const std::uint32_t below = (y >> 31).bits();
    const std::uint32_t across = (x.bits() ^ left) - left;
    const std::uint32_t up = (y.bits() ^ below) - below;
    const std::uint32_t steep = fixed::wrap(across) <= fixed::wrap(up) ? UINT32_MAX : 0;
    const std::uint32_t rise = up ^ ((across ^ up) & steep);
    const std::uint32_t run = across ^ up ^ rise;
    const std::uint32_t slope = run < 512 ? 2048 : (rise << 3) / (run >> 8);

    // Unfold the first octant by three mirrors. Doom's mirrors lie one unit short of the true axes, except
    // in the last octant.
    std::uint32_t turn = arctangent_table<Entry>[slope < 2048 ? slope : 2048];
    turn = (turn ^ steep) + (steep & (90_deg).raw());
    turn = (turn ^ left) + (left & (180_deg).raw());
    turn = (turn ^ below) - (below & ~(left | steep));
    return angle::from_raw(turn);
}

} // namespace spanheap
