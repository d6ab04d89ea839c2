// The sounds that the game asks for. It never depends on whether they are played.
#pragma once

#include "game/basics.hpp"

#include <string_view>

namespace doom {

// clang-format off
enum class sound : std::uint8_t {
    none,
    // Weapons and missiles
    pistol, shotgun, super_shotgun, breech_open, breech_load, breech_close, plasma, bfg, saw_up, saw_idle,
    saw_swing, saw_hit, rocket_launch, bfg_burst, fireball, fireball_burst, explosion, punch,
    // The level
    lift_start, lift_stop, door_open, door_close, fast_door_open, fast_door_close, grinding, switch_click,
    teleport,
    // The player
    player_pain, player_death, player_scream, gibs, grunt, refusal, item, weapon_pickup, power_up,
    cocking,
    // Monsters. Variants that are picked at random stand side by side.
    zombie_sight_1, zombie_sight_2, zombie_sight_3, zombie_death_1, zombie_death_2, zombie_death_3,
    zombie_pain, zombie_active, imp_sight_1, imp_sight_2, imp_death_1, imp_death_2, imp_active, claw,
    demon_sight, demon_bite, demon_pain, demon_death, demon_active, cacodemon_sight, cacodemon_death,
    baron_sight, baron_death, knight_sight, knight_death, soul_charge, spider_sight, spider_death, metal_step,
    arachnotron_sight, arachnotron_death, arachnotron_active, arachnotron_step, cyberdemon_sight,
    cyberdemon_death, hoof, vile_sight, vile_attack, vile_pain, vile_death, vile_active, flame_start, flame,
    revenant_sight, revenant_swing, revenant_punch, revenant_launch, revenant_death, revenant_active,
    mancubus_sight, mancubus_attack, mancubus_pain, mancubus_death, elemental_sight, elemental_pain,
    elemental_death, guard_sight, guard_death, keen_pain, keen_death, brain_sight, brain_pain, brain_death,
    brain_spit, cube,
    count
};
// clang-format on

/// The lump that holds the sound, such as DSPISTOL.
[[nodiscard]] std::string_view lump_of(sound effect);

/// When channels run out, a sound with a lower rank takes the place of one with a higher.
[[nodiscard]] int rank_of(sound effect);

/// A sound starts, and ends any other from the same origin. `sound::none` only ends it.
struct sound_event {
    sound effect = sound::none;
    /// Where it comes from; null for everywhere. It follows a moving thing, and stays readable until the next
    /// level is loaded.
    const point* origin = nullptr;
};

} // namespace doom
