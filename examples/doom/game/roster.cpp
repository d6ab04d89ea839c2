// A pool of things with a small mark-and-sweep, so that pointers between things cost nothing to copy.
#include "game/roster.hpp"

namespace doom {

thing& roster::add_thing() {
    if (spare_.empty()) {
        block& fresh = *blocks_.emplace_back(std::make_unique<block>());
        // In reverse, so that turns go through memory in order.
        for (auto slot = fresh.rbegin(); slot != fresh.rend(); ++slot) {
            spare_.push_back(&*slot);
        }
    }
    thing& added = *spare_.back() = thing{};
    spare_.pop_back();
    turns_.push_back(&added);
    return added;
}

void roster::tidy(thing* held) {
    if (newly_finished_ < 16 + turns_.size() / 16) {
        return;
    }
    newly_finished_ = 0;

    const auto keep = [](thing* pointee) {
        if (pointee != nullptr && pointee->is_removed()) {
            pointee->is_referenced = true;
        }
    };
    keep(held);
    for_each_thing([&](const thing& living) {
        keep(living.target);
        keep(living.quarry);
    });
    std::erase_if(turns_, [](const actor* entry) { return entry->plays == actor::role::finished; });
    std::erase_if(tasks_, [](const auto& task) { return task->plays == actor::role::finished; });
    std::erase_if(removed_, [this](thing* gone) {
        if (std::exchange(gone->is_referenced, false)) {
            gone->target = gone->quarry = nullptr;
            return false;
        }
        spare_.push_back(gone);
        return true;
    });
}

} // namespace doom
