// A GPU in software that runs its commands late, and a game that locks buffers in every legal way against it.
#pragma once

#include <spanheap/stream/stream.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <random>
#include <span>
#include <vector>

namespace simulation {

using spanheap::ticket;

inline std::uint64_t hash(std::span<const std::byte> bytes) {
    std::uint64_t value = 0;
    for (const std::byte each : bytes) {
        value = value * 1099511628211U + std::to_integer<std::uint64_t>(each) + 1;
    }
    return value;
}

/// Reads a region, whose bytes must then have this hash.
struct draw {
    spanheap::region source;
    std::uint64_t expected = 0;
};

struct gpu_options {
    /// At each command, the chance of catching up by a random amount. At 0 it runs only while it is waited
    /// for.
    double eagerness = 0;
    /// Whether it reads a copy of the mapping, which only `flush` updates.
    bool incoherent = false;
    /// The fault that the tests must notice: fences complete as soon as they are signalled.
    bool lies = false;
    std::uint32_t seed = 1;
};

class gpu {
public:
    explicit gpu(gpu_options options = {}) : options_(options), random_(options.seed) {}

    int draws = 0;
    int wrong_draws = 0;
    /// Calls of `wait` that found work to do.
    int waits = 0;
    std::size_t longest_backlog = 0;

    void operator()(const draw& command) { enqueue({command, 0}); }
    void signal(ticket point) { enqueue({{}, signalled_ = point}); }

    void wait(ticket point) {
        waits += completed() < point ? 1 : 0;
        while (completed() < point) {
            step();
        }
    }

    [[nodiscard]] ticket completed() const { return options_.lies ? signalled_ : completed_; }

    void catch_up() {
        while (!backlog_.empty()) {
            step();
        }
    }

    // A chunk is its mapping and then the GPU's copy, and its name is the distance between the two.
    [[nodiscard]] spanheap::result<spanheap::chunk_memory> create(std::uint64_t size) const {
        const std::uint64_t distance = options_.incoherent ? size : 0;
        return spanheap::chunk_memory{distance, spanheap::host_backend::create(size + distance)->data};
    }

    static void destroy(spanheap::chunk_memory memory) { spanheap::host_backend::destroy(memory); }
    [[nodiscard]] bool needs_flush() const { return options_.incoherent; }

    static void flush(const spanheap::region& written) {
        std::memcpy(written.data + written.buffer, written.data, written.size);
    }

private:
    struct work {
        draw command;
        ticket fence;
    };

    void enqueue(const work& next) {
        backlog_.push_back(next);
        longest_backlog = std::max(longest_backlog, backlog_.size());
        if (std::bernoulli_distribution(options_.eagerness)(random_)) {
            for (auto steps = random_() % (backlog_.size() + 1); steps != 0; --steps) {
                step();
            }
        }
    }

    void step() {
        const auto [command, fence] = backlog_.front();
        backlog_.pop_front();
        if (fence != 0) {
            completed_ = fence;
            return;
        }
        ++draws;
        const spanheap::region& source = command.source;
        wrong_draws += hash({source.data + source.buffer, source.size}) != command.expected ? 1 : 0;
    }

    gpu_options options_;
    std::minstd_rand random_;
    std::deque<work> backlog_;
    ticket signalled_ = 0;
    ticket completed_ = 0;
};

/// Keeps its own copy of each buffer, so it knows what every draw and every lock must find.
template <class Queue>
class random_game {
public:
    random_game(Queue& queue, std::uint32_t seed) : queue_(queue), random_(seed) {}

    int draws = 0;
    int wrong_locks = 0;

    void play(int steps) {
        for (; steps != 0; --steps) {
            tracked& target = buffers_[below(buffers_.size())];
            const std::size_t choice = below(16);
            if (!target.buffer || choice == 0) {
                replace(target);
            } else if (choice == 1) {
                queue_.end_frame();
            } else if (choice == 2) {
                queue_.poll(queue_.current() - below(2));
            } else if (choice < 9) {
                draw_from(target);
            } else {
                lock_and_write(target);
            }
        }
    }

private:
    using buffer_type = spanheap::stream::dynamic_buffer<Queue>;

    struct tracked {
        std::optional<buffer_type> buffer;
        std::vector<std::byte> contents;
        std::size_t drawn_end = 0;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }

    void replace(tracked& target) {
        target.contents.resize(1 + below(600));
        target.buffer.emplace(*buffer_type::create(queue_, target.contents.size(), {.copy_limit = 300}));
        write(target, 0, *target.buffer->lock(0, 0));
        target.buffer->unlock();
        target.drawn_end = 0;
    }

    void write(tracked& target, std::size_t offset, std::span<std::byte> bytes) {
        const auto salt = random_();
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = target.contents[offset + i] = static_cast<std::byte>(salt + i);
        }
    }

    void draw_from(tracked& target) {
        const std::size_t offset = below(target.contents.size());
        const std::size_t size = 1 + below(std::min<std::size_t>(target.contents.size() - offset, 64));
        queue_.push(draw{*target.buffer->read(offset, size), hash({&target.contents[offset], size})});
        target.drawn_end = std::max(target.drawn_end, offset + size);
        ++draws;
    }

    void lock_and_write(tracked& target) {
        const std::size_t offset = below(target.contents.size());
        const spanheap::stream::lock_flags flags{.read_only = below(8) == 0,
                                                 .no_overwrite = offset >= target.drawn_end && below(2) == 0,
                                                 .discard = below(3) == 0,
                                                 .do_not_wait = below(4) == 0};
        const auto bytes = target.buffer->lock(offset, below(100), flags);
        if (!bytes) {
            wrong_locks += flags.do_not_wait ? 0 : 1;
            return;
        }
        if (flags.discard && !flags.read_only && !flags.no_overwrite) {
            write(target, 0, {bytes->data() - offset, target.contents.size()});
            target.drawn_end = 0;
        }
        wrong_locks += std::equal(bytes->begin(), bytes->end(), &target.contents[offset]) ? 0 : 1;
        if (!flags.read_only) {
            write(target, offset, *bytes);
        }
        if (below(8) == 0) {
            draw_from(target);
        }
        if (below(8) == 0) {
            lock_and_write(target);
        }
        target.buffer->unlock();
    }

    Queue& queue_;
    std::minstd_rand random_;
    std::vector<tracked> buffers_ = std::vector<tracked>(3);
};

} // namespace simulation
