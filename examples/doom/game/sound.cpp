// The lump and the rank of each sound.
#include "game/sound.hpp"

namespace doom {

namespace {

struct sound_facts {
    sound effect;
    const char* lump;
    int rank;
};

constexpr auto facts_by_sound = [] {
    using enum sound;
    // clang-format off
    return enum_array<sound, sound_facts>{{{
        {none, "", 0},
        {pistol, "DSPISTOL", 64}, {shotgun, "DSSHOTGN", 64}, {super_shotgun, "DSDSHTGN", 64},
        {breech_open, "DSDBOPN", 64}, {breech_load, "DSDBLOAD", 64}, {breech_close, "DSDBCLS", 64},
        {plasma, "DSPLASMA", 64}, {bfg, "DSBFG", 64}, {saw_up, "DSSAWUP", 64}, {saw_idle, "DSSAWIDL", 118},
        {saw_swing, "DSSAWFUL", 64}, {saw_hit, "DSSAWHIT", 64}, {rocket_launch, "DSRLAUNC", 64},
        {bfg_burst, "DSRXPLOD", 70}, {fireball, "DSFIRSHT", 70}, {fireball_burst, "DSFIRXPL", 70},
        {explosion, "DSBAREXP", 60}, {punch, "DSPUNCH", 64},

        {lift_start, "DSPSTART", 100}, {lift_stop, "DSPSTOP", 100}, {door_open, "DSDOROPN", 100},
        {door_close, "DSDORCLS", 100}, {fast_door_open, "DSBDOPN", 100}, {fast_door_close, "DSBDCLS", 100},
        {grinding, "DSSTNMOV", 119}, {switch_click, "DSSWTCHN", 78}, {teleport, "DSTELEPT", 32},

        {player_pain, "DSPLPAIN", 96}, {player_death, "DSPLDETH", 32}, {player_scream, "DSPDIEHI", 32},
        {gibs, "DSSLOP", 78}, {grunt, "DSOOF", 96}, {refusal, "DSNOWAY", 78}, {item, "DSITEMUP", 78},
        {weapon_pickup, "DSWPNUP", 78}, {power_up, "DSGETPOW", 60}, {cocking, "DSSGCOCK", 64},

        {zombie_sight_1, "DSPOSIT1", 98}, {zombie_sight_2, "DSPOSIT2", 98}, {zombie_sight_3, "DSPOSIT3", 98},
        {zombie_death_1, "DSPODTH1", 70}, {zombie_death_2, "DSPODTH2", 70}, {zombie_death_3, "DSPODTH3", 70},
        {zombie_pain, "DSPOPAIN", 96}, {zombie_active, "DSPOSACT", 120},
        {imp_sight_1, "DSBGSIT1", 98}, {imp_sight_2, "DSBGSIT2", 98}, {imp_death_1, "DSBGDTH1", 70},
        {imp_death_2, "DSBGDTH2", 70}, {imp_active, "DSBGACT", 120}, {claw, "DSCLAW", 70},
        {demon_sight, "DSSGTSIT", 98}, {demon_bite, "DSSGTATK", 70}, {demon_pain, "DSDMPAIN", 96},
        {demon_death, "DSSGTDTH", 70}, {demon_active, "DSDMACT", 120},
        {cacodemon_sight, "DSCACSIT", 98}, {cacodemon_death, "DSCACDTH", 70},
        {baron_sight, "DSBRSSIT", 94}, {baron_death, "DSBRSDTH", 32},
        {knight_sight, "DSKNTSIT", 94}, {knight_death, "DSKNTDTH", 32}, {soul_charge, "DSSKLATK", 70},
        {spider_sight, "DSSPISIT", 90}, {spider_death, "DSSPIDTH", 32}, {metal_step, "DSMETAL", 70},
        {arachnotron_sight, "DSBSPSIT", 90}, {arachnotron_death, "DSBSPDTH", 32},
        {arachnotron_active, "DSBSPACT", 100}, {arachnotron_step, "DSBSPWLK", 100},
        {cyberdemon_sight, "DSCYBSIT", 92}, {cyberdemon_death, "DSCYBDTH", 32}, {hoof, "DSHOOF", 70},
        {vile_sight, "DSVILSIT", 90}, {vile_attack, "DSVILATK", 70}, {vile_pain, "DSVIPAIN", 96},
        {vile_death, "DSVILDTH", 32}, {vile_active, "DSVILACT", 100}, {flame_start, "DSFLAMST", 32},
        {flame, "DSFLAME", 32},
        {revenant_sight, "DSSKESIT", 70}, {revenant_swing, "DSSKESWG", 70}, {revenant_punch, "DSSKEPCH", 70},
        {revenant_launch, "DSSKEATK", 70}, {revenant_death, "DSSKEDTH", 70},
        {revenant_active, "DSSKEACT", 70},
        {mancubus_sight, "DSMANSIT", 90}, {mancubus_attack, "DSMANATK", 70}, {mancubus_pain, "DSMNPAIN", 96},
        {mancubus_death, "DSMANDTH", 70},
        {elemental_sight, "DSPESIT", 90}, {elemental_pain, "DSPEPAIN", 96}, {elemental_death, "DSPEDTH", 32},
        {guard_sight, "DSSSSIT", 70}, {guard_death, "DSSSDTH", 70},
        {keen_pain, "DSKEENPN", 70}, {keen_death, "DSKEENDT", 70},
        {brain_sight, "DSBOSSIT", 70}, {brain_pain, "DSBOSPN", 70}, {brain_death, "DSBOSDTH", 70},
        {brain_spit, "DSBOSPIT", 70}, {cube, "DSBOSCUB", 70}}}};
    // clang-format on
}();

static_assert(
    [] {
        int expected = 0;
        for (const sound_facts& row : facts_by_sound) {
            if (static_cast<int>(row.effect) != expected++) {
                return false;
            }
        }
        return true;
    }(),
    "the rows follow the enumeration");

} // namespace

std::string_view lump_of(sound effect) {
    return facts_by_sound[effect].lump;
}

int rank_of(sound effect) {
    return facts_by_sound[effect].rank;
}

} // namespace doom
