// Lines of sight, traced through the BSP tree.
#include "game/rays.hpp"

namespace doom {

namespace {

enum class hand : std::uint8_t { right, left, on_line };

/// In whole map units.
hand hand_of(point p, point origin, point delta) {
    const auto left_if = [](bool is_left) { return is_left ? hand::left : hand::right; };
    if (delta.x == 0_fx) {
        return p.x == origin.x ? hand::on_line : left_if(p.x < origin.x ? delta.y > 0_fx : delta.y < 0_fx);
    }
    if (delta.y == 0_fx) {
        // Doom compares an x with a y here.
        return p.x == origin.y ? hand::on_line : left_if(p.y <= origin.y ? delta.x < 0_fx : delta.x > 0_fx);
    }
    const point d = p - origin;
    const int across = d.y.floor() * delta.x.floor();
    const int along = d.x.floor() * delta.y.floor();
    return across == along ? hand::on_line : left_if(across > along);
}

bool separates(const stretch& line, const stretch& ends) {
    return hand_of(ends.from, line.from, line.delta) != hand_of(ends.to(), line.from, line.delta);
}

class sight_line {
public:
    sight_line(const level& stage, const thing& viewer, const thing& target)
        : stage_(stage), ray_{viewer.position, target.position - viewer.position},
          eye_(viewer.top() - (viewer.height >> 2)), window_{target.z - eye_, target.top() - eye_} {}

    bool passes_tree(std::uint32_t child) {
        while ((child & scene::leaf_bit) == 0) {
            const scene::node& split = stage_.data.nodes[child];
            const bool starts_left = hand_of(ray_.from, split.origin, split.delta) == hand::left;
            child = split.children[starts_left ? 1 : 0];
            if (hand_of(ray_.to(), split.origin, split.delta) != (starts_left ? hand::left : hand::right)) {
                if (!passes_tree(child)) {
                    return false;
                }
                child = split.children[starts_left ? 0 : 1];
            }
        }
        const scene::subsector& leaf = stage_.data.subsectors[child & ~scene::leaf_bit];
        const auto lines =
            std::span{stage_.data.segment_lines}.subspan(leaf.first_segment, leaf.segment_count);
        return std::ranges::all_of(lines,
                                   [this](std::uint32_t index) { return passes_wall(stage_.walls[index]); });
    }

private:
    bool passes_wall(const wall& line) {
        if (!separates(ray_, line.course) || !separates(line.course, ray_)) {
            return true;
        }
        return line.is_open() && ((!line.has_sill() && !line.has_lintel()) ||
                                  window_.narrow(line, opening{line}, eye_, ray_.meets(line.course)));
    }

    const level& stage_;
    stretch ray_;
    fixed eye_;
    slope_window window_;
};

} // namespace

bool can_see(world& sim, const thing& viewer, const thing& target) {
    const map& data = sim.stage.data;
    return !data.rejects(viewer.place->index, target.place->index) &&
           sight_line{sim.stage, viewer, target}.passes_tree(data.level().root());
}

} // namespace doom
