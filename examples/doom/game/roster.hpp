// Owns a level's things and sector tasks, and remembers the order of their turns.
#pragma once

#include "game/thing.hpp"

#include <memory>

namespace doom {

/// Something that changes a sector over time.
class sector_task : public actor {
public:
    explicit sector_task(int first_wait = 1) : actor{role::sector_task}, wait_(first_wait) {}
    sector_task(const sector_task&) = delete;
    sector_task& operator=(const sector_task&) = delete;
    virtual ~sector_task() = default;

    void take_turn(world& sim) {
        if (--wait_ == 0) {
            wait_ = run(sim);
        }
    }

private:
    /// Returns the tics until it runs again.
    virtual int run(world& sim) = 0;

    int wait_;
};

class roster {
public:
    /// A blank thing, whose turn comes last. It stays in place until the roster ends.
    [[nodiscard]] thing& add_thing();

    template <class Task>
    Task& add_task(auto&&... arguments) {
        auto task = std::make_unique<Task>(std::forward<decltype(arguments)>(arguments)...);
        Task& added = *task;
        tasks_.push_back(std::move(task));
        turns_.push_back(&added);
        return added;
    }

    /// It takes no more turns.
    void finish(actor& done) {
        if (done.plays == actor::role::thing) {
            removed_.push_back(&static_cast<thing&>(done));
        }
        done.plays = actor::role::finished;
        ++newly_finished_;
    }

    /// Those that join on the way take a turn too.
    void take_turns(auto&& of_thing, auto&& of_task) {
        for (std::size_t i = 0; i < turns_.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
            actor& next = *turns_[i];
            if (next.plays == actor::role::thing) [[likely]] {
                of_thing(static_cast<thing&>(next));
            } else if (next.plays == actor::role::sector_task) {
                of_task(static_cast<sector_task&>(next));
            }
        }
    }

    void for_each_thing(auto&& visit) {
        take_turns(visit, [](const sector_task&) {});
    }

    [[nodiscard]] int count_things(auto&& matches) {
        int count = 0;
        for_each_thing([&](const thing& candidate) { count += matches(candidate) ? 1 : 0; });
        return count;
    }

    /// Between tics, and only now and then, makes room of what has finished and what nothing points at.
    /// `held` is the one thing that may be pointed at from outside.
    void tidy(thing* held);

private:
    using block = std::array<thing, 128>;

    std::vector<actor*> turns_;
    std::vector<std::unique_ptr<sector_task>> tasks_;
    std::vector<std::unique_ptr<block>> blocks_;
    std::vector<thing*> spare_;
    /// Removed, and not yet known to be free of pointers.
    std::vector<thing*> removed_;
    std::size_t newly_finished_ = 0;
};

} // namespace doom
