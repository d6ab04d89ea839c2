// Turns the scripts of the tables into linked frames.
#include "game/bestiary.hpp"

#include "game/dehacked.hpp"
#include "game/script.hpp"
#include "wad/catalog.hpp"

namespace doom {

class bestiary::assembler {
public:
    assembler(bestiary& target, const catalog& names, const dehacked& patch)
        : target_(target), names_(names), pictures_(frame_count) {
        for (const frame_change& change : patch.frames) {
            pictures_[static_cast<std::size_t>(change.frame)] = change.picture;
        }
        target_.frames_[dark] = {.on_entry = act::light_off, .tics = 0};
    }

    animation assemble(const definition& source) {
        starts_ = {};
        last_ = nullptr;
        poses_ = names_.find_sprite(source.type.sprite);
        mark_ = sequence::idle;
        starts_[mark_] = &target_.frames_[blank];
        unmarked_ = true;
        for (const step& next : source.script) {
            obey(next);
        }
        return starts_;
    }

private:
    /// The frame of things that are never seen, and the one that ends a muzzle flash.
    static constexpr std::size_t blank = 0;
    static constexpr std::size_t dark = 1;

    void obey(const step& order) {
        switch (order.does) {
        case step::verb::show:
            for (const char letter : std::string_view{order.text}) {
                show(letter, order);
            }
            break;
        case step::verb::mark:
            mark_ = order.part;
            starts_[mark_] = &target_.frames_[number_];
            unmarked_ = false;
            break;
        case step::verb::jump:
            return lead_to(starts_[order.part]);
        case step::verb::loop:
            return lead_to(starts_[mark_]);
        case step::verb::vanish:
            return lead_to(nullptr);
        case step::verb::dim:
            return lead_to(&target_.frames_[dark]);
        case step::verb::sprite:
            poses_ = names_.find_sprite(order.text);
            break;
        case step::verb::number:
            number_ = static_cast<std::size_t>(order.number);
            break;
        case step::verb::copy:
            starts_ = animation_of(order.text);
            break;
        case step::verb::borrow:
            starts_[sequence::idle] = animation_of(order.text)[order.part];
            break;
        }
    }

    void show(char letter, const step& order) {
        constexpr int bright_bit = 0x8000;
        const int picture =
            pictures_[number_].value_or(letter >= 'a' ? (letter - 'a') | bright_bit : letter - 'A');
        const auto index = static_cast<std::size_t>(picture & ~bright_bit);

        frame& added = target_.frames_[number_++];
        SPANHEAP_ASSERT(added.picture == nullptr, "two frames have the same number");
        added = {.on_entry = order.act,
                 .picture = index < poses_.size() ? &poses_[index] : nullptr,
                 .tics = order.number,
                 .letter = static_cast<std::uint8_t>(index),
                 .bright = (picture & bright_bit) != 0};
        if (std::exchange(unmarked_, false)) {
            starts_[sequence::idle] = &added;
        }
        lead_to(&added);
        last_ = &added;
    }

    void lead_to(const frame* next) {
        if (last_ != nullptr) {
            std::exchange(last_, nullptr)->next = next;
        }
    }

    [[nodiscard]] const animation& animation_of(std::string_view sprite) const {
        return std::ranges::find(target_.species_, sprite, &species::sprite)->frames;
    }

    bestiary& target_;
    const catalog& names_;
    /// Those that the patch sets, by frame number.
    std::vector<std::optional<int>> pictures_;
    std::span<const scene::sprite_frame> poses_;
    animation starts_{};
    /// The frame whose successor is still open.
    frame* last_ = nullptr;
    std::size_t number_ = 0;
    sequence mark_ = sequence::idle;
    /// A script that starts with no name starts with `idle`.
    bool unmarked_ = false;
};

bestiary::bestiary(const catalog& names, const dehacked& patch, bool fast) : frames_(frame_count) {
    assembler builder{*this, names, patch};
    std::ranges::transform(weapon_table(), weapons_.begin(),
                           [&](const definition& source) { return builder.assemble(source); });
    for (const auto table : {effect_table(), creature_table(), item_table(), prop_table()}) {
        for (const definition& source : table) {
            species type = source.type;
            type.frames = builder.assemble(source);
            by_kind_[type.id] = static_cast<std::uint8_t>(species_.size());
            species_.push_back(type);
        }
    }
    if (fast) {
        quicken();
    }
}

void bestiary::quicken() {
    const animation& demon = (*this)[kind::demon].frames;
    for (frame& pose : frames_) {
        if (&pose >= demon[sequence::run] && &pose < demon[sequence::death]) {
            pose.tics /= 2;
        }
    }
    for (const kind ball : {kind::imp_ball, kind::cacodemon_ball, kind::baron_ball}) {
        species_[by_kind_[ball]].speed = 20;
    }
}

const species* bestiary::find(int editor_number) const {
    const auto found = std::ranges::find(species_, editor_number, &species::editor_number);
    return editor_number > 0 && found != species_.end() ? &*found : nullptr;
}

} // namespace doom
