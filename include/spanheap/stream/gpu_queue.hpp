// A command stream, a heap and a timeline of fences, which together let one thread feed a GPU through
// another.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>
#include <spanheap/heap/cache.hpp>
#include <spanheap/stream/command_stream.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::stream {

/// A graphics API, as the queue's consumer drives it. None of its calls may throw.
template <class Gpu, class... Commands>
concept gpu_backend = chunk_backend<Gpu> && (std::invocable<Gpu&, const Commands&> && ...) &&
                      requires(Gpu& gpu, ticket point, const region& written) {
                          /// Submits all commands so far, with a fence that completes `point`.
                          gpu.signal(point);
                          /// Blocks until a ticket that was signalled has completed.
                          gpu.wait(point);
                          /// The highest completed ticket, without blocking.
                          { gpu.completed() } -> std::convertible_to<ticket>;
                          /// Whether writes to a mapping need `flush` before the GPU sees them. The queue's
                          /// constructor asks.
                          { gpu.needs_flush() } -> std::convertible_to<bool>;
                          gpu.flush(written);
                      };

/// The settings of a queue, and of the heap and the stream in it.
struct queue_options {
    heap_options heap{};
    stream_options stream{};
    /// How many ended frames the GPU may lag behind; at least 1.
    std::uint32_t frames_in_flight = 2;
    /// A frame that has retired more bytes than this is ended by the next allocation.
    std::uint64_t frame_budget = std::uint64_t{32} << 20;
    /// If false, there is no consumer thread: each command runs where it is pushed.
    bool threaded = true;
};

namespace detail {

/// Ticket 0 leaves that step out. Either way, the consumer then reports what has completed.
struct synchronize {
    ticket signal = 0;
    ticket await = 0;
};

struct flush_region {
    region written;
};

struct invoke {
    void (*function)(void*) = nullptr;
    void* argument = nullptr;
};

} // namespace detail

/// `serve` belongs to the consumer thread, and everything else to the producer. To shut down, call `close`,
/// join the consumer, and destroy the queue where the backend is usable; that waits for the GPU.
template <class Sync, class Gpu, command... Commands>
    requires gpu_backend<Gpu, Commands...>
class basic_gpu_queue {
public:
    explicit basic_gpu_queue(Gpu& gpu, const queue_options& options = {})
        : stream_(options.stream), gpu_(gpu), threaded_(options.threaded), needs_flush_(gpu.needs_flush()),
          frame_budget_(options.frame_budget), frame_ends_(max_of(options.frames_in_flight, 1U)),
          heap_(chunks_, options.heap) {}

    ~basic_gpu_queue() {
        SPANHEAP_ASSERT(!threaded_, "the queue has not been closed");
        wait(current_);
    }

    /// The consumer's loop. It returns after `close`, once all commands have run.
    void serve() {
        while (stream_.consume([this](const auto& next) { this->execute(next); })) {
        }
    }

    /// Ends `serve`. From then on the queue is not threaded, so join the consumer before the next call.
    void close() {
        if (std::exchange(threaded_, false)) {
            stream_.close();
        }
    }

    /// The backend gets the command later, in order.
    template <one_of<Commands...> Command>
    SPANHEAP_INLINE void push(const Command& command) {
        send(command);
    }

    /// A round trip: runs `function` on the consumer after all that was pushed, and returns its result.
    template <std::invocable Function>
    auto call(Function function) {
        if constexpr (std::is_void_v<std::invoke_result_t<Function>>) {
            send(detail::invoke{[](void* self) { (*static_cast<Function*>(self))(); }, &function});
            finish();
        } else {
            std::optional<std::invoke_result_t<Function>> answer;
            call([&] { answer.emplace(function()); });
            return *std::move(answer);
        }
    }

    /// The ticket that will cover the commands pushed now.
    [[nodiscard]] ticket current() const noexcept { return current_; }
    /// The highest ticket that the consumer has seen complete. Wait-free.
    [[nodiscard]] ticket completed() const { return completed_.load(std::memory_order_acquire); }

    /// Submits all that was pushed, and returns the ticket that covers it.
    ticket fence() {
        synchronize_later({.signal = current_});
        return current_++;
    }

    /// Whether a ticket up to `current()` has completed. If not, it has the consumer look again, so that
    /// polling ends. It does not wait for the GPU.
    bool poll(ticket point) {
        if (point == current_) {
            fence();
        } else if (point > completed() && stream_.has_passed(last_synchronized_)) {
            synchronize_later({});
        }
        return point <= completed();
    }

    /// Blocks until a ticket up to `current()` has completed, with a round trip unless that is known already.
    void wait(ticket point) {
        SPANHEAP_ASSERT(point <= current_, "the ticket has not been issued");
        if (point > completed()) {
            send(detail::synchronize{.signal = point == current_ ? current_++ : 0, .await = point});
            finish();
        }
        cache_.reclaim(point);
    }

    /// Submits the frame, and waits until at most `frames_in_flight` are unfinished. It takes back the slices
    /// of exactly the frames before those, so that the heap's size does not depend on timing.
    void end_frame() {
        const ticket finished = frame_ends_.front();
        frame_ends_.erase(frame_ends_.begin());
        frame_ends_.push_back(current_++);
        // The consumer waits for the GPU one frame ahead of the producer, which so needs no round trip.
        synchronize_later({.signal = frame_ends_.back(), .await = frame_ends_.front()});
        stream_.wait(std::exchange(last_frame_end_, last_synchronized_));
        cache_.reclaim(finished);
        retired_in_frame_ = 0;
    }

    /// A slice. Before it fails for lack of memory, it waits for the GPU to give back all that was retired.
    /// Growing the heap takes a round trip.
    SPANHEAP_NOINLINE result<slice> allocate(std::uint64_t size, std::uint64_t alignment) {
        if (retired_in_frame_ > frame_budget_) {
            end_frame();
        }
        result<slice> taken = cache_.allocate(size, alignment);
        if (taken || taken.error() == errc::invalid_size || taken.error() == errc::invalid_alignment) {
            return taken;
        }
        wait(current_);
        return cache_.allocate(size, alignment);
    }

    /// Like `allocate`, but it fails where that would wait for the GPU.
    SPANHEAP_INLINE result<slice> try_allocate(std::uint64_t size, std::uint64_t alignment) {
        if (retired_in_frame_ > frame_budget_) [[unlikely]] {
            return errc::would_block;
        }
        return cache_.allocate(size, alignment);
    }

    /// Gives back a slice once the GPU has run all commands pushed so far.
    void retire(const slice& used) {
        constexpr std::uint64_t smallest_slice = 256;
        cache_.retire(used, current_);
        retired_in_frame_ += max_of(used.size, smallest_slice);
    }

    /// What the backend said when the queue was made.
    [[nodiscard]] bool needs_flush() const noexcept { return needs_flush_; }
    /// Makes what was written there visible to later commands. It is needed only if `needs_flush()`.
    void flush(const region& written) { send(detail::flush_region{written}); }

    /// Waits for the GPU, destroys the chunks that are then empty, and returns their bytes.
    std::uint64_t trim() {
        wait(current_);
        cache_.flush();
        return heap_.trim();
    }

    /// How often the producer has waited.
    [[nodiscard]] wait_counts waits() const noexcept { return stream_.waits(); }
    /// Those of its heap.
    [[nodiscard]] heap_statistics statistics() const { return heap_.statistics(); }

private:
    /// The heap lives on the producer, and its chunks are made on the consumer.
    struct remote_chunks {
        basic_gpu_queue& queue;

        result<chunk_memory> create(std::uint64_t size) {
            return queue.call([&] { return queue.gpu_.create(size); });
        }
        void destroy(chunk_memory memory) {
            queue.call([&] { queue.gpu_.destroy(memory); });
        }
    };

    SPANHEAP_INLINE void send(const auto& command) {
        if (threaded_) {
            stream_.push(command);
        } else {
            execute(command);
        }
    }

    void finish() {
        if (threaded_) {
            stream_.finish();
        }
    }

    void synchronize_later(detail::synchronize steps) {
        send(steps);
        last_synchronized_ = stream_.publish();
    }

    void execute(const one_of<Commands...> auto& command) { gpu_(command); }
    void execute(const detail::flush_region& command) { gpu_.flush(command.written); }
    void execute(const detail::invoke& command) { command.function(command.argument); }

    void execute(const detail::synchronize& steps) {
        if (steps.signal != 0) {
            gpu_.signal(steps.signal);
        }
        if (steps.await != 0) {
            gpu_.wait(steps.await);
        }
        completed_.store(gpu_.completed(), std::memory_order_release);
    }

    basic_command_stream<Sync, Commands..., detail::synchronize, detail::flush_region, detail::invoke>
        stream_;

    // What the consumer touches.
    alignas(detail::thread_separation) Gpu& gpu_;
    typename Sync::template atomic<ticket> completed_{0};

    alignas(detail::thread_separation) bool threaded_;
    const bool needs_flush_;
    const std::uint64_t frame_budget_;
    std::uint64_t retired_in_frame_ = 0;
    ticket current_ = 1;
    own_vector<ticket> frame_ends_; // Of the frames in flight, oldest first.
    sequence last_frame_end_ = 0;
    sequence last_synchronized_ = 0;
    remote_chunks chunks_{*this};
    heap heap_;
    heap_cache cache_{heap_};
};

/// The queue, on the standard library's threads.
template <class Gpu, command... Commands>
using gpu_queue = basic_gpu_queue<spin_then_sleep, Gpu, Commands...>;

} // namespace spanheap::stream
