// Turns the player's commands into movement, and keeps the eye and the powers going.
#include "game/hero.hpp"

#include "game/collision.hpp"
#include "game/lifecycle.hpp"
#include "game/rays.hpp"
#include "game/specials.hpp"

namespace doom {

namespace {

void walk(world& sim, thing& body) {
    const command& input = sim.hero.input;
    body.facing += deflection(input.turn, 16);
    sim.on_ground = body.z <= body.floor_z;
    if (sim.on_ground) {
        constexpr fixed thrust = 0.03125_fx;
        body.velocity = body.velocity + polar(body.facing, thrust * input.forward) +
                        polar(body.facing - 90_deg, thrust * input.side);
    }
    if ((input.forward != 0 || input.side != 0) && body.pose == body.start_of(sequence::idle)) {
        begin(sim, body, sequence::run);
    }
}

void spring_back(pilot& hero) {
    constexpr fixed least = fixed::from_raw(1);
    hero.eye_height += hero.eye_velocity;
    if (hero.eye_height > pilot::standing_eye) {
        hero.eye_height = pilot::standing_eye;
        hero.eye_velocity = 0_fx;
    } else if (hero.eye_height < pilot::standing_eye / 2) {
        hero.eye_height = pilot::standing_eye / 2;
        hero.eye_velocity = std::max(hero.eye_velocity, least);
    }
    if (hero.eye_velocity != 0_fx) {
        hero.eye_velocity = hero.eye_velocity == -0.25_fx ? least : hero.eye_velocity + 0.25_fx;
    }
}

void place_eye(world& sim, const thing& body) {
    pilot& hero = sim.hero;
    hero.sway = std::min((body.velocity.x * body.velocity.x + body.velocity.y * body.velocity.y) >> 2, 16_fx);
    if (!sim.on_ground) {
        hero.eye_z = body.z + hero.eye_height;
        return;
    }
    if (hero.state == pilot::fate::alive) {
        spring_back(hero);
    }
    const fixed bob = polar(angle::from_fine(angle::fine_steps / 20) * sim.clock, hero.sway / 2).y;
    hero.eye_z = std::min(body.z + hero.eye_height + bob, body.ceiling_z - 4_fx);
}

/// The view sinks to the floor and turns to the killer.
void lie_dead(world& sim, thing& body) {
    pilot& hero = sim.hero;
    animate_weapon(sim);
    hero.eye_height = std::max(hero.eye_height - 1_fx, 6_fx);
    hero.eye_velocity = 0_fx;
    sim.on_ground = body.z <= body.floor_z;
    place_eye(sim, body);

    const bool has_killer = hero.attacker != nullptr && hero.attacker != &body;
    const angle error = has_killer ? bearing(body.position, hero.attacker->position) - body.facing : 0_deg;
    if (error < 5_deg || error > -5_deg) {
        body.facing += error;
        count_down(hero.damage_flash);
    } else {
        body.facing += error < 180_deg ? 5_deg : -5_deg;
    }
    if (hero.presses(command::use)) {
        hero.state = pilot::fate::ready_to_restart;
    }
}

/// Two of the keys each stand for two weapons, and give the better one first.
void select_weapon(world& sim, int number_key) {
    pilot& hero = sim.hero;
    auto gun = static_cast<weapon>(number_key - 1);
    const bool prefers_fist = hero.in_hand == weapon::chainsaw && hero.powers[power::berserk] != 0;
    if (gun == weapon::fist && can_wield(sim, weapon::chainsaw) && !prefers_fist) {
        gun = weapon::chainsaw;
    } else if (gun == weapon::shotgun && can_wield(sim, weapon::super_shotgun) &&
               hero.in_hand != weapon::super_shotgun) {
        gun = weapon::super_shotgun;
    }
    if (can_wield(sim, gun) && gun != hero.in_hand) {
        hero.wanted = gun;
    }
}

void use_wall_ahead(world& sim, thing& body) {
    for (const crossing& hit : cast_ray(sim, {body.position, polar(body.facing, 64_fx)}, ray_meets::walls)) {
        wall& line = *hit.line;
        if (line.special != 0) {
            if (!line.course.wall_has_behind(body.position)) {
                use_line(sim, line, body);
            }
            return;
        }
        if (line.back == nullptr || measure_opening(sim, line).height() <= 0_fx) {
            return play(sim, body, sound::refusal);
        }
    }
}

void age_powers(pilot& hero) {
    hero.powers[power::berserk] += hero.powers[power::berserk] != 0 ? 1 : 0;
    if (hero.powers[power::invisibility] == 1) {
        hero.body->lose(trait::shadowy);
    }
    for (const power timed : {power::invulnerability, power::invisibility, power::suit, power::visor}) {
        count_down(hero.powers[timed]);
    }
    count_down(hero.damage_flash);
    count_down(hero.bonus_flash);

    constexpr int inverse = 32;
    constexpr int amplified = 1;
    if (const int tics = hero.powers[power::invulnerability]; tics != 0) {
        hero.fixed_colormap = power_shows(tics) ? inverse : 0;
    } else {
        hero.fixed_colormap = power_shows(hero.powers[power::visor]) ? amplified : 0;
    }
}

} // namespace

bool can_wield(const world& sim, weapon gun) {
    const bool is_withheld = gun == weapon::super_shotgun
                                 ? sim.iwad != edition::doom2
                                 : ammo_of(gun) == ammo::cells && sim.iwad == edition::shareware;
    return sim.hero.weapons[gun] && !is_withheld;
}

void spawn_player(world& sim, const birthplace& start) {
    pilot& hero = sim.hero;
    if (hero.state != pilot::fate::alive) {
        hero = {};
    }
    hero.body = &spawn_resting(sim, sim.types[kind::player], start.position);
    hero.body->facing = start.facing;
    hero.body->health = hero.health;
    hero.attacker = nullptr;
    hero.keys = {};
    hero.powers = {};
    hero.found = {};
    hero.volley = hero.damage_flash = hero.bonus_flash = hero.extra_light = hero.fixed_colormap = 0;
    hero.eye_height = pilot::standing_eye;
    hero.eye_z = hero.body->z + hero.eye_height;
    hero.muzzle = {};
    hero.wanted = hero.in_hand;
    draw_weapon(sim);
}

void steer_player(world& sim) {
    pilot& hero = sim.hero;
    thing& body = *hero.body;
    sim.cast.wake(body);
    if (body.is(trait::just_attacked)) {
        body.lose(trait::just_attacked);
        hero.input = {.forward = 100, .buttons = hero.input.buttons}; // The chainsaw pulls.
    }
    if (hero.state == pilot::fate::dead) {
        return lie_dead(sim, body);
    }

    if (body.reaction != 0) {
        --body.reaction;
    } else {
        walk(sim, body);
    }
    place_eye(sim, body);
    feel_floor(sim, body);

    if (hero.input.is_request()) {
        hero.input.buttons = 0;
    }
    if (const int number_key = hero.input.selected_key(); number_key != 0) {
        select_weapon(sim, number_key);
    }
    if (!std::exchange(hero.use_held, hero.presses(command::use)) && hero.use_held) {
        use_wall_ahead(sim, body);
    }
    animate_weapon(sim);
    age_powers(hero);
}

} // namespace doom
