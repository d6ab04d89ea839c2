// A pool of things with a small mark-and-sweep, so that pointers between things cost nothing to copy.
#include "game/roster.hpp"

namespace doom {

// Not inline, so that tasks are destroyed only by code built like them, without RTTI.
roster::roster() = default;
roster& roster::operator=(roster&& other) noexcept = default;
roster::~roster() = default;

thing& roster::add_thing() {
    if (spare_.empty()) {
        block& fresh = *blocks_.emplace_back(std::make_unique<block>());
        // In reverse, so that turns go through memory in order.
        std::transform(fresh.rbegin(), fresh.rend(), std::back_inserter(spare_),
                       [](thing& slot) { return &slot; });
    }
    thing& added = *spare_.back() = thing{};
    spare_.pop_back();
    enlist(added);
    return added;
}

void roster::enlist(actor& added) {
    added.seat = static_cast<std::uint32_t>(turns_.size());
    turns_.push_back(&added);
    naps_.push_back(0);
}

void roster::finish(actor& done) {
    if (done.plays == actor::role::thing) {
        removed_.push_back(&static_cast<thing&>(done));
    }
    done.plays = actor::role::finished;
    ++newly_finished_;
}

void roster::close_ranks() {
    std::uint32_t seat = 0;
    for (actor* entry : turns_) {
        if (entry->plays != actor::role::finished) {
            naps_[seat] = naps_[entry->seat];
            turns_[seat] = entry;
            entry->seat = seat++;
        }
    }
    turns_.resize(seat);
    naps_.resize(seat);
    naps_.push_back(0);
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
    close_ranks();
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
