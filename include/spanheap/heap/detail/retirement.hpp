// Blocks that wait for the GPU.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/detail/metadata.hpp>
#include <spanheap/heap/detail/stack.hpp>
#include <spanheap/heap/slice.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Retired blocks of any kinds and tickets, which travel between threads together.
template <class Sync>
class retired_batch {
public:
    static constexpr std::size_t capacity = 128;

    typename Sync::template plain<retired_batch*> next{};
    stack<Sync, retired_batch>& home; ///< Where it goes once empty.

    explicit retired_batch(stack<Sync, retired_batch>& spares) : home(spares) {}

    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] bool full() const { return count_ == capacity; }

    void add(block retired, ticket until) {
        const std::size_t count = count_;
        entries_[count] = {retired, until};
        count_ = count + 1;
        oldest_ = min_of(oldest_, until);
    }

    [[nodiscard]] bool due(ticket completed) const { return !empty() && oldest_ <= completed; }

    /// Joins two skew heaps of batches, each with the oldest ticket at its root. Either may be null.
    [[nodiscard]] static retired_batch* meld(retired_batch* one, retired_batch* other) {
        retired_batch* root = nullptr;
        retired_batch** link = &root;
        while (one != nullptr && other != nullptr) {
            if (other->oldest_ < one->oldest_) {
                std::swap(one, other);
            }
            *link = one;
            link = &one->left_;
            one = std::exchange(one->right_, one->left_);
        }
        *link = one != nullptr ? one : other;
        return root;
    }

    /// Takes this root off its heap, and returns the rest.
    [[nodiscard]] retired_batch* pop() {
        return meld(std::exchange(left_, nullptr), std::exchange(right_, nullptr));
    }

    /// Removes the blocks whose ticket has completed, and gives each to `free`.
    void sweep(ticket completed, auto&& free) {
        if (!due(completed)) {
            return;
        }
        const std::size_t count = count_;
        count_ = 0;
        oldest_ = never;
        for (std::size_t index = 0; index < count; ++index) {
            if (const entry each = entries_[index]; each.until <= completed) {
                free(each.retired);
            } else {
                add(each.retired, each.until);
            }
        }
    }

private:
    static constexpr ticket never = ~ticket{0};

    struct entry {
        block retired;
        ticket until = 0;
    };

    typename Sync::template plain<std::size_t> count_{};
    ticket oldest_ = never;
    retired_batch* left_ = nullptr;
    retired_batch* right_ = nullptr;
    std::array<entry, capacity> entries_;
};

/// The GPU's progress, and the batches that any thread may reclaim. Every call is lock-free.
template <class Sync>
class timeline {
    using batch = retired_batch<Sync>;

public:
    /// Acquires, so that what the reporting thread knew of the GPU holds for whoever reuses the memory.
    [[nodiscard]] ticket completed() const { return completed_.load(std::memory_order_acquire); }

    void advance(ticket now) {
        ticket seen = completed_.load(std::memory_order_relaxed);
        while (seen < now && !completed_.compare_exchange_weak(seen, now, std::memory_order_release,
                                                               std::memory_order_relaxed)) {
        }
    }

    void publish(batch& filled) { waiting_.push(filled); }
    [[nodiscard]] bool has_waiting() const { return waiting_.top() != nullptr; }

    /// Gives `free` each published block whose ticket has completed. The batches that must wait go back as
    /// one heap, so the next sweep need not visit them.
    void sweep(auto&& free) {
        batch* oldest = nullptr;
        for (batch* next = waiting_.take_all(); next != nullptr; next = next->next) {
            oldest = batch::meld(oldest, next);
        }
        for (const ticket now = completed(); oldest != nullptr && oldest->due(now);) {
            batch& each = *std::exchange(oldest, oldest->pop());
            each.sweep(now, free);
            if (each.empty()) {
                each.home.push(each);
            } else {
                oldest = batch::meld(oldest, &each);
            }
        }
        if (oldest != nullptr) {
            waiting_.push(*oldest);
        }
    }

private:
    alignas(cache_line) typename Sync::template atomic<ticket> completed_;
    alignas(cache_line) stack<Sync, batch> waiting_;
};

/// One thread's end of retirement: the batch that it is filling, and the empty ones that came home.
template <class Sync>
class retire_queue {
    using batch = retired_batch<Sync>;

public:
    /// Makes room for one block, or fails for lack of memory. It allocates a batch only when more are waiting
    /// than ever before.
    [[nodiscard]] bool reserve() { return open_ != nullptr || (open_ = spare()) != nullptr; }

    void add(block retired, std::uint64_t size, ticket until) {
        open_bytes_ = (open_->empty() ? 0 : open_bytes_) + size;
        open_->add(retired, until);
    }

    /// Whether the open batch is full, or has taken in this many bytes.
    [[nodiscard]] bool holds(std::uint64_t bytes) const { return open_->full() || open_bytes_ >= bytes; }

    void publish(timeline<Sync>& line) {
        if (open_ != nullptr && !open_->empty()) {
            line.publish(*open_);
            open_ = nullptr;
        }
    }

    /// Gives `free` each unpublished block whose ticket has completed.
    void sweep(const timeline<Sync>& line, auto&& free) {
        if (open_ != nullptr) {
            open_->sweep(line.completed(), free);
        }
    }

private:
    SPANHEAP_NOINLINE batch* spare() {
        if (spares_ == nullptr) {
            spares_ = returned_.take_all();
        }
        if (spares_ == nullptr) {
            return owned_.add(returned_);
        }
        return std::exchange(spares_, static_cast<batch*>(spares_->next));
    }

    batch* open_ = nullptr;
    std::uint64_t open_bytes_ = 0;
    batch* spares_ = nullptr;
    owned_objects<Sync, batch> owned_;
    stack<Sync, batch> returned_;
};

} // namespace spanheap::detail
