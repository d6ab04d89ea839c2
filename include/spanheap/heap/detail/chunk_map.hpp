// The slabs and page runs of one shared chunk.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/detail/hints.hpp>
#include <spanheap/heap/detail/metadata.hpp>
#include <spanheap/heap/detail/page_map.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// What the chunks of a heap report to.
template <class Sync>
struct chunk_summary {
    explicit chunk_summary(std::size_t chunks)
        : words(hint_row<Sync, 8>::words_for(chunks) +
                slab_class_count * hint_row<Sync, 1>::words_for(chunks)) {
        if (word_supply<Sync> supply{words.data()}; words) {
            free_pages = {supply, chunks};
            for (auto& row : free_slots) {
                row = {supply, chunks};
            }
        }
    }

    owned_array<Sync, typename word_supply<Sync>::word> words;
    hint_row<Sync, 8> free_pages;
    std::array<hint_row<Sync, 1>, slab_class_count> free_slots;
    /// The bytes of all pages that are taken. It steers policy only, so it orders nothing.
    alignas(cache_line) std::atomic<std::uint64_t> used{0};
};

/// Taken pages, as a walk finds them.
struct extent {
    block first;
    std::uint64_t block_size = 0;
    std::uint64_t blocks = 0;
    std::uint64_t free_slots = 0; ///< A mask.
};

/// All the metadata of a shared chunk. It outlives the chunk, with every page taken, so a thread that is
/// still searching it finds nothing and harms nothing. Every call is lock-free.
///
/// A slab has no owner: it is a mask of free slots, kept with its first page. That mask is zero wherever
/// there is no slab, and a slab is dissolved by the compare-exchange that would have filled its mask.
template <class Sync>
class chunk_map {
    struct page_head;

public:
    /// What a map needs for a number of pages. It is false if there was no memory.
    struct storage {
        explicit storage(std::size_t pages)
            : words(decltype(words)::of_zeroes(page_map<Sync>::words_for(pages) +
                                               slab_class_count * hint_tree<Sync, 1>::words_for(pages))),
              heads(decltype(heads)::of_zeroes(pages)) {}

        [[nodiscard]] explicit operator bool() const noexcept { return words && heads; }

        owned_array<Sync, typename word_supply<Sync>::word> words;
        owned_array<Sync, page_head> heads;
        word_supply<Sync> supply{words.data()};
    };

    chunk_map(storage&& memory, chunk_summary<Sync>& summary, std::uint32_t chunk)
        : chunk_(chunk), used_(summary.used), words_(std::move(memory.words)),
          heads_(std::move(memory.heads)), pages_(memory.supply, capacity(), summary.free_pages, chunk) {
        for (unsigned kind = 0; kind < slab_class_count; ++kind) {
            partial_[kind] = {memory.supply, capacity(), summary.free_slots[kind], chunk};
        }
    }

    /// In pages.
    [[nodiscard]] std::size_t capacity() const noexcept { return heads_.size(); }

    /// Starts to serve a chunk, and publishes what the caller wrote before.
    void open(std::uint64_t size) {
        size_.store(size, std::memory_order_relaxed);
        pages_.release(all_pages());
    }

    /// Takes every page, if all are free.
    bool close() { return empty() && pages_.take(all_pages()); }

    [[nodiscard]] bool empty() const {
        const std::size_t count = all_pages().count();
        return pages_.free_from(0, count) >= count;
    }

    /// Takes free slots of one existing slab. Returns how many.
    std::size_t take_slots(unsigned kind, std::span<block> out) {
        std::size_t count = 0;
        const auto attempt = [&](std::size_t page) { return (count = take_slots_at(page, kind, out)) != 0; };
        const auto measure = [&](std::size_t page) { return unsigned{has_slots(page, kind)}; };
        partial_[kind].search(1, attempt, measure);
        return count;
    }

    /// Takes pages and makes them blocks of a class, or an exact run if not one block fits.
    /// Returns how many blocks are in `out`; the rest of a slab is free to all.
    std::size_t take_pages(unsigned kind, const page_request& wanted, std::span<block> out) {
        const auto run = pages_.claim(wanted, size_.load(std::memory_order_relaxed));
        if (!run) {
            return 0;
        }
        // Only now is it certain which chunk these pages belong to.
        const std::uint64_t room =
            min_of(run->bytes(), size_.load(std::memory_order_relaxed) - run->offset());
        if (wanted.offset_from(run->first) + wanted.size > run->offset() + room) {
            pages_.release(*run);
            return 0;
        }
        used_.fetch_add(run->bytes(), std::memory_order_relaxed);
        if (kind >= class_count || room < class_sizes[kind]) {
            kind = block::exact_run;
        }
        const block first{kind, chunk_, run->offset()};
        if (kind < slab_class_count) {
            return start_slab(first, min_of(static_cast<std::uint32_t>(room) / class_sizes[kind], 64U), out);
        }
        heads_[run->first].shape.store({kind, static_cast<std::uint32_t>(run->count())},
                                       std::memory_order_relaxed);
        out[0] = first;
        return 1;
    }

    void release_slots(block slab, std::uint64_t slot_mask) {
        const std::size_t page = page_of(slab);
        auto& head = heads_[page];
        const std::uint32_t count = head.shape.load(std::memory_order_relaxed).count;
        std::uint64_t seen = head.free_slots.load(std::memory_order_relaxed);
        std::uint64_t next = 0;
        do {
            next = (seen | slot_mask) == low_bits(count) ? 0 : seen | slot_mask;
        } while (!head.free_slots.compare_exchange_weak(seen, next));
        if (next == 0) {
            release_pages(slab.offset(), std::uint64_t{count} * class_sizes[slab.kind()]);
        } else if (seen == 0) {
            partial_[slab.kind()].raise(page, 1);
        }
    }

    void release_pages(std::uint64_t offset, std::uint64_t size) {
        const auto run = page_run::covering(offset, size);
        used_.fetch_sub(run.bytes(), std::memory_order_relaxed);
        pages_.release(run);
    }

    [[nodiscard]] std::uint64_t exact_run_size(block run) const {
        const std::uint64_t bytes =
            heads_[page_of(run)].shape.load(std::memory_order_relaxed).count * page_size;
        return min_of(bytes, size_.load(std::memory_order_relaxed) - run.offset());
    }

    /// Calls `visit` on each extent, in order. Exact only while no other thread is in the heap.
    void walk(auto&& visit) const {
        const std::size_t end = all_pages().end;
        for (std::size_t page = pages_.free_from(0, end); page < end; page += pages_.free_from(page, end)) {
            const auto [kind, count] = heads_[page].shape.load(std::memory_order_relaxed);
            const block first{kind, chunk_, page * page_size};
            const extent found{.first = first,
                               .block_size = kind < class_count ? class_sizes[kind] : exact_run_size(first),
                               .blocks = kind < slab_class_count ? count : 1,
                               .free_slots = heads_[page].free_slots.load()};
            visit(found);
            const std::uint64_t pages =
                std::max<std::uint64_t>(pages_for(found.blocks * found.block_size), 1);
            page = static_cast<std::size_t>(std::min<std::uint64_t>(page + pages, end));
        }
    }

    /// Whether the pages, the slabs and their hints agree. No other thread may be in the heap.
    [[nodiscard]] bool valid() const {
        bool sound = pages_.hints_hold();
        std::ptrdiff_t partial_slabs = 0;
        walk([&](const extent& each) {
            const auto run = page_run::covering(each.first.offset(), each.blocks * each.block_size);
            sound = sound && run.count() != 0 && run.end <= all_pages().end;
            for (std::size_t page = run.first; sound && page < run.end; ++page) {
                sound = pages_.free_from(page, 1) == 0;
            }
            if (sound && each.free_slots != 0) {
                ++partial_slabs;
                sound = each.first.kind() < slab_class_count && each.free_slots < low_bits(each.blocks) &&
                        partial_[each.first.kind()].grade(run.first) == 1;
            }
        });
        const auto is_partial = [](const page_head& head) { return head.free_slots.load() != 0; };
        return sound && partial_slabs == std::count_if(heads_.begin(), heads_.end(), is_partial);
    }

private:
    struct alignas(8) extent_shape {
        std::uint32_t kind;
        std::uint32_t count; ///< Slots of a slab; otherwise pages.
    };

    /// Describes the extent that starts at a page. `shape` stays as it is while any block of it is taken.
    struct page_head {
        typename Sync::template atomic<std::uint64_t> free_slots;
        typename Sync::template atomic<extent_shape> shape;
    };

    static std::size_t page_of(block first) noexcept {
        return static_cast<std::size_t>(first.offset() / page_size);
    }

    /// Lists the lowest slot last, where a cache takes from first.
    static std::size_t list_slots(block slab, std::uint64_t slot_mask, std::span<block> out) noexcept {
        for (auto next = out.rbegin(); slot_mask != 0; slot_mask &= slot_mask - 1) {
            *next++ = slab.sibling(static_cast<unsigned>(trailing_zeros(slot_mask)));
        }
        return out.size();
    }

    [[nodiscard]] page_run all_pages() const {
        return page_run::covering(0, size_.load(std::memory_order_relaxed));
    }

    [[nodiscard]] bool has_slots(std::size_t page, unsigned kind) const {
        const auto& head = heads_[page];
        return head.free_slots.load() != 0 && head.shape.load(std::memory_order_relaxed).kind == kind;
    }

    std::size_t start_slab(block slab, std::uint32_t slot_count, std::span<block> out) {
        auto& head = heads_[page_of(slab)];
        head.shape.store({slab.kind(), slot_count}, std::memory_order_relaxed);
        out = out.first(std::min<std::size_t>(slot_count, out.size()));
        const std::uint64_t mine = low_bits(out.size());
        if (mine != low_bits(slot_count)) {
            head.free_slots.store(low_bits(slot_count) & ~mine);
            partial_[slab.kind()].raise(page_of(slab), 1);
        }
        return list_slots(slab, mine, out);
    }

    std::size_t take_slots_at(std::size_t page, unsigned kind, std::span<block> out) {
        if (!has_slots(page, kind)) {
            return 0;
        }
        auto& head = heads_[page];
        std::uint64_t seen = head.free_slots.load(std::memory_order_relaxed);
        std::uint64_t rest = 0;
        std::size_t taken = 0;
        do {
            rest = seen;
            for (taken = 0; taken < out.size() && rest != 0; ++taken) {
                rest &= rest - 1;
            }
        } while (seen != 0 && !head.free_slots.compare_exchange_weak(seen, rest));
        if (seen == 0) {
            return 0;
        }
        // The slab may have been replaced by one with the same mask. The slots just taken hold it still.
        const block slab{head.shape.load(std::memory_order_relaxed).kind, chunk_, page * page_size};
        if (slab.kind() != kind) {
            release_slots(slab, seen ^ rest);
            return 0;
        }
        return list_slots(slab, seen ^ rest, out.first(taken));
    }

    std::uint32_t chunk_;
    std::atomic<std::uint64_t>& used_;
    typename Sync::template atomic<std::uint64_t> size_;
    owned_array<Sync, typename word_supply<Sync>::word> words_; ///< Lent to the members below.
    owned_array<Sync, page_head> heads_;
    page_map<Sync> pages_;
    std::array<hint_tree<Sync, 1>, slab_class_count>
        partial_; ///< For each class, its slabs with a free slot.
};

} // namespace spanheap::detail
