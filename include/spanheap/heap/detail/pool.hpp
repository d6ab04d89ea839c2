// The memory that all threads share: the table of chunks, and blocks taken from any of them.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/backend.hpp>
#include <spanheap/heap/detail/chunk_map.hpp>
#include <spanheap/heap/detail/request.hpp>
#include <spanheap/heap/detail/tally.hpp>
#include <spanheap/heap/slice.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Taking and releasing blocks is lock-free. One thread at a time may open and close chunks.
template <class Sync>
class pool {
    template <class T>
    using atomic = typename Sync::template atomic<T>;

public:
    /// A place in the table. Whoever holds a block of the chunk may read `memory`.
    struct entry {
        typename Sync::template plain<chunk_memory> memory{};
        atomic<std::uint64_t> size; ///< Zero while the place is vacant.
        atomic<std::uint64_t> idle; ///< The size of a dedicated chunk that is free; otherwise zero.
        atomic<chunk_map<Sync>*> map;
        atomic<bool> dedicated;
        tally<bool> awaited; ///< It was made for a request, and nothing has been taken from it yet.
    };

    /// With no memory for its table, it has room for no chunk.
    explicit pool(const heap_options& options)
        : largest_shared_(min_of(options.max_chunk_size, max_shared_chunk)),
          entries_(min_of(options.max_chunks, block::chunk_limit)), summary_(entries_.size()) {}

    [[nodiscard]] std::uint64_t largest_shared() const noexcept { return largest_shared_; }
    [[nodiscard]] std::uint64_t used() const noexcept {
        return summary_.used.load(std::memory_order_relaxed);
    }
    [[nodiscard]] std::size_t table_size() const noexcept { return summary_.words ? entries_.size() : 0; }

    /// The places that have ever held a chunk.
    [[nodiscard]] std::span<const entry> entries() const {
        return {entries_.data(), entry_count_.load(std::memory_order_acquire)};
    }

    [[nodiscard]] SPANHEAP_INLINE region locate(block source, std::uint64_t offset,
                                                std::uint64_t size) const {
        const chunk_memory memory = entries_[source.chunk()].memory;
        return {.data = memory.data == nullptr ? nullptr : memory.data + static_cast<std::size_t>(offset),
                .buffer = memory.buffer,
                .offset = offset,
                .size = size,
                .chunk = source.chunk()};
    }

    [[nodiscard]] std::uint64_t size_of(block taken) const {
        if (taken.kind() < class_count) {
            return class_sizes[taken.kind()];
        }
        return taken.kind() == block::dedicated ? entries_[taken.chunk()].size.load(std::memory_order_relaxed)
                                                : map_of(taken.chunk()).exact_run_size(taken);
    }

    /// Takes one block for a request, or several of its class, and returns how many.
    std::size_t take(const request& wanted, std::span<block> out) {
        if (wanted.size > largest_shared_) {
            return take_dedicated(wanted.size, out[0]) ? 1 : 0;
        }
        const std::size_t count = wanted.kind < class_count ? take_of_class(wanted.kind, out) : 0;
        return count != 0 ? count : take_exactly(wanted, out);
    }

    void release(block freed) {
        if (freed.kind() < slab_class_count) {
            map_of(freed.chunk()).release_slots(freed.first_sibling(), std::uint64_t{1} << freed.slot());
        } else if (freed.kind() == block::dedicated) {
            entries_[freed.chunk()].idle.store(size_of(freed), std::memory_order_release);
        } else if (freed) {
            map_of(freed.chunk()).release_pages(freed.offset(), size_of(freed));
        }
    }

    /// Releases blocks of size classes. Neighbours in the list that share a slab go back in one step.
    void release(std::span<const block> blocks) {
        for (auto next = blocks.begin(); next != blocks.end();) {
            if (next->kind() >= slab_class_count) {
                release(*next++);
                continue;
            }
            const block slab = next->first_sibling();
            std::uint64_t slot_mask = 0;
            for (; next != blocks.end() && *next == slab.sibling(next->slot()); ++next) {
                slot_mask |= std::uint64_t{1} << next->slot();
            }
            map_of(slab.chunk()).release_slots(slab, slot_mask);
        }
    }

    /// Whether nothing is taken from a chunk, as of some moment during the call.
    [[nodiscard]] static bool empty(const entry& chunk) {
        if (chunk.dedicated.load(std::memory_order_relaxed)) {
            return chunk.idle.load(std::memory_order_relaxed) != 0;
        }
        const auto* map = chunk.map.load(std::memory_order_acquire);
        return map != nullptr && map->empty();
    }

    /// Finds a vacant place and readies its metadata. Only this step can lack memory, and it changes nothing
    /// else.
    std::optional<std::uint32_t> prepare(std::uint64_t size) {
        std::uint32_t chunk = 0;
        while (entries_[chunk].size.load(std::memory_order_relaxed) != 0) {
            ++chunk;
        }
        const auto* map = entries_[chunk].map.load(std::memory_order_relaxed);
        const auto pages = static_cast<std::size_t>(pages_for(size));
        if (size <= largest_shared_ && (map == nullptr || map->capacity() < pages)) {
            typename chunk_map<Sync>::storage memory{pages};
            auto* const made = memory ? maps_.add(std::move(memory), summary_, chunk) : nullptr;
            if (made == nullptr) {
                return std::nullopt;
            }
            entries_[chunk].map.store(made);
        }
        return chunk;
    }

    void open(std::uint32_t chunk, chunk_memory memory, std::uint64_t size, bool awaited) {
        entry& place = entries_[chunk];
        place.memory = memory;
        place.dedicated.store(size > largest_shared_, std::memory_order_relaxed);
        place.awaited.set(awaited);
        place.size.store(size, std::memory_order_relaxed);
        entry_count_.store(std::max<std::size_t>(entries().size(), chunk + 1), std::memory_order_release);
        if (size > largest_shared_) {
            place.idle.store(size, std::memory_order_release);
        } else {
            map_of(chunk).open(size);
        }
    }

    /// Vacates a place if its chunk is empty. That is an allocation of the whole chunk, and races like one.
    bool close(std::uint32_t chunk) {
        entry& place = entries_[chunk];
        const bool closed = place.dedicated.load(std::memory_order_relaxed)
                                ? place.idle.exchange(0, std::memory_order_acquire) != 0
                                : map_of(chunk).close();
        if (closed) {
            place.size.store(0, std::memory_order_relaxed);
        }
        return closed;
    }

private:
    [[nodiscard]] chunk_map<Sync>& map_of(std::size_t chunk) const { return *entries_[chunk].map.load(); }

    /// Slabs grow with the heap and with the batch that is wanted: small ones strand little, and large ones
    /// are made and dissolved less often. At most a sixteenth of a slab's pages is left over.
    [[nodiscard]] std::uint64_t slab_size(unsigned kind, std::size_t wanted) const {
        const std::uint32_t size = class_sizes[kind];
        const auto scale = static_cast<std::uint32_t>(std::min<std::uint64_t>(used(), 128 << 20));
        const std::uint32_t target =
            std::clamp(static_cast<std::uint32_t>(wanted) * size, scale / 512, scale / 128);
        const int doublings = std::clamp(leading_zeros(size) - leading_zeros(target), 0, 6);
        auto bytes = static_cast<std::uint32_t>(pages_for(size << doublings) * page_size);
        while (bytes % size > bytes / 16) {
            bytes += page_size;
        }
        return bytes - bytes % size;
    }

    std::size_t take_of_class(unsigned kind, std::span<block> out) {
        if (kind >= slab_class_count) {
            return take_pages(kind, {class_sizes[kind]}, out);
        }
        const std::size_t count = take_from_any(
            summary_.free_slots[kind], 1, [&](chunk_map<Sync>& map) { return map.take_slots(kind, out); });
        return count != 0 ? count : take_pages(kind, {slab_size(kind, out.size())}, out);
    }

    /// Takes no more pages than the request itself needs, so that rounding causes no false "full".
    std::size_t take_exactly(const request& wanted, std::span<block> out) {
        const page_request pages{wanted.size, wanted.alignment};
        if (page_size % wanted.alignment == 0) {
            return take_pages(wanted.kind < slab_class_count ? wanted.kind : block::exact_run, pages, out);
        }
        // Holes that are long enough but badly placed can be very many, so first try those that must fit.
        const page_request roomy{pages.size, pages.alignment,
                                 grade_of(pages_for(pages.size + pages.alignment))};
        const std::size_t count = roomy.grade > pages.grade ? take_pages(block::exact_run, roomy, out) : 0;
        return count != 0 ? count : take_pages(block::exact_run, pages, out);
    }

    std::size_t take_pages(unsigned kind, const page_request& wanted, std::span<block> out) {
        return take_from_any(summary_.free_pages, wanted.grade,
                             [&](chunk_map<Sync>& map) { return map.take_pages(kind, wanted, out); });
    }

    /// Tries the chunks that `hints` grades `need` or more, in order.
    SPANHEAP_INLINE std::size_t take_from_any(auto& hints, unsigned need, auto&& take_from) {
        std::size_t count = 0;
        hints.any(entries().size(), need, [&](std::size_t chunk) {
            chunk_map<Sync>& map = map_of(chunk);
            count = take_from(map);
            // A map that was replaced meanwhile may have lowered its successor's hint.
            if (count == 0 && &map_of(chunk) != &map) {
                hints.raise(chunk, hints.top_grade);
            } else if (count != 0 && entries_[chunk].awaited.get()) {
                entries_[chunk].awaited.set(false);
            }
            return count != 0;
        });
        return count;
    }

    bool take_dedicated(std::uint64_t size, block& out) {
        for (std::uint32_t chunk = 0; chunk < entries().size(); ++chunk) {
            auto& idle = entries_[chunk].idle;
            std::uint64_t found = idle.load(std::memory_order_relaxed);
            if (found >= size && found - size <= size / 4 + page_size &&
                idle.compare_exchange_strong(found, 0, std::memory_order_acquire)) {
                entries_[chunk].awaited.set(false);
                out = {block::dedicated, chunk, 0};
                return true;
            }
        }
        return false;
    }

    std::uint64_t largest_shared_;
    owned_array<Sync, entry> entries_;
    atomic<std::size_t> entry_count_;
    owned_objects<Sync, chunk_map<Sync>> maps_;
    chunk_summary<Sync> summary_;
};

} // namespace spanheap::detail
