// When chunks are made and destroyed, and how large they are.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/core/result.hpp>
#include <spanheap/heap/backend.hpp>
#include <spanheap/heap/detail/pool.hpp>
#include <spanheap/heap/options.hpp>

#include <cstdint>
#include <mutex>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// How hard a caller should try to make room: its cache is worth keeping as long as the heap can grow.
enum class effort : unsigned char { modest, utmost };

/// A failed `serve` is reported to one attempt only, so one whose error the caller would drop must leave it.
enum class attempt : unsigned char { tentative, decisive };

/// The only part of a heap that calls the backend, and the only one with a lock.
template <class Sync>
class growth {
    using counter = typename Sync::template atomic<std::uint64_t>;

public:
    growth(pool<Sync>& chunks, backend_ref backend, const heap_options& options)
        : pool_(chunks), backend_(backend), options_(options) {}
    growth(const growth&) = delete;
    growth& operator=(const growth&) = delete;

    ~growth() {
        for (const auto& chunk : pool_.entries()) {
            if (chunk.size.load() != 0) {
                backend_.destroy(chunk.memory);
            }
        }
    }

    /// Calls `take` until it returns true. In between it calls `give_back`, and adds or asks for a chunk.
    SPANHEAP_INLINE result<void> provide(std::uint64_t size, attempt kind, auto&& take, auto&& give_back) {
        const std::uint64_t round = round_.load();
        return take() ? result<void>{} : struggle(size, kind, round, take, give_back);
    }

    [[nodiscard]] std::uint64_t budget() const noexcept { return options_.budget; }
    [[nodiscard]] bool wanted() const { return asked_size() != 0 || low(); }

    result<void> serve() {
        SPANHEAP_ASSERT(backend_.usable_here(), "the backend cannot be used on this thread");
        const std::lock_guard lock{mutex_};
        if (const std::uint64_t size = asked_size(); size != 0 && !yields_to_awaited(size)) {
            result<void> added = add_for_request(size);
            if (!added && remove_spare(0, /*awaited_too=*/false) != 0) {
                added = add_for_request(size);
            }
            if (!added) {
                refusal_.store(size | std::uint64_t{static_cast<unsigned char>(added.error())} << size_bits);
                end_round();
                return added;
            }
        }
        while (low()) {
            if (const auto added = add(min_of(page_size, pool_.largest_shared()), /*awaited=*/false);
                !added) {
                return added;
            }
        }
        return {};
    }

    std::uint64_t trim(std::uint64_t keep) {
        SPANHEAP_ASSERT(backend_.usable_here(), "the backend cannot be used on this thread");
        const std::lock_guard lock{mutex_};
        return remove_spare(keep, /*awaited_too=*/true);
    }

private:
    // A refusal is one word: a size, under the error until a caller has collected that.
    // So is a request: a size, under the bit `hopeful`, under its round. The greatest of a round is served.
    static constexpr unsigned size_bits = bit_length(max_request);
    static constexpr std::uint64_t size_mask = low_bits(size_bits);
    static constexpr std::uint64_t hopeful = size_mask + 1;
    static constexpr unsigned round_shift = size_bits + 1;

    [[nodiscard]] std::uint64_t room() const { return options_.budget - committed_.load(); }
    [[nodiscard]] bool has_room(std::uint64_t size) const {
        return size <= room() && chunk_count_.load() < pool_.table_size();
    }

    [[nodiscard]] std::uint64_t free_bytes() const {
        const std::uint64_t shared = shared_.load();
        return shared - min_of(shared, pool_.used());
    }

    [[nodiscard]] bool low() const {
        return free_bytes() < options_.low_water && has_room(page_size) && pool_.largest_shared() != 0;
    }

    /// Whether a chunk fits the budget, if need be in place of empty ones that are of the wrong size.
    [[nodiscard]] bool could_add(std::uint64_t size, bool awaited_too = true) const {
        if (has_room(size)) {
            return true;
        }
        std::uint64_t spare = 0;
        for (const auto& chunk : pool_.entries()) {
            const std::uint64_t bytes = chunk.size.load();
            if ((bytes < size || bytes > pool_.largest_shared()) && (awaited_too || !chunk.awaited.get()) &&
                pool_.empty(chunk)) {
                spare += bytes;
            }
        }
        return spare != 0 && size - min_of(size, spare) <= room();
    }

    SPANHEAP_NOINLINE result<void> struggle(std::uint64_t size, attempt kind, std::uint64_t round, auto& take,
                                            auto& give_back) {
        const bool can_grow = could_add(size);
        give_back(can_grow ? effort::modest : effort::utmost);
        if (take()) {
            return {};
        }
        // What came back may have emptied chunks that can make way for a larger one.
        if (!can_grow && !could_add(size)) {
            return errc::out_of_memory;
        }
        const bool here = backend_.usable_here();
        const result<void> grown = here ? add_until(size, take) : ask(size, kind, round);
        if (grown) {
            return {};
        }
        give_back(effort::utmost);
        if (take()) {
            return {};
        }
        return here && relieve_backend() ? add_until(size, take) : grown;
    }

    /// A backend that has failed may be short of the very memory that empty chunks hold.
    bool relieve_backend() {
        const std::lock_guard lock{mutex_};
        return remove_spare(0, /*awaited_too=*/false) != 0;
    }

    /// Whether a request must wait, because it would evict a chunk whose caller has not been back for it.
    /// Each such eviction doubles the wait, so two slow callers cannot evict each other for ever, and a chunk
    /// that was abandoned still goes.
    bool yields_to_awaited(std::uint64_t size) {
        if (could_add(size, /*awaited_too=*/false)) {
            patience_ = 0;
        } else if (waited_++ < patience_) {
            end_round();
            return true;
        } else {
            patience_ = 2 * patience_ + 1;
        }
        waited_ = 0;
        return false;
    }

    result<void> add_until(std::uint64_t size, auto& take) {
        const std::lock_guard lock{mutex_};
        while (!take()) {
            if (const auto added = add_for_request(size); !added) {
                return added;
            }
        }
        return {};
    }

    /// Each answer starts a new round, which cancels the requests of threads that had not seen it.
    void end_round() {
        asked_.store(0);
        round_.fetch_add(1);
    }

    errc ask(std::uint64_t size, attempt kind, std::uint64_t round) {
        std::uint64_t refusal = refusal_.load();
        const std::uint64_t refused_size = refusal & size_mask;
        const bool refused = refusal != 0 && size >= refused_size;
        if (refused && kind == attempt::decisive && refusal > size_mask &&
            refusal_.compare_exchange_strong(refusal, refused_size)) {
            return static_cast<errc>(refusal >> size_bits);
        }
        // A size that the backend has just refused must not crowd out those that it may still grant.
        const std::uint64_t mine = size | (refused ? 0 : hopeful) | round << round_shift;
        std::uint64_t seen = asked_.load();
        while (round == round_.load() && ((seen ^ mine) >> round_shift != 0 || seen < mine) &&
               !asked_.compare_exchange_weak(seen, mine)) {
        }
        return errc::growth_pending;
    }

    [[nodiscard]] std::uint64_t asked_size() const {
        const std::uint64_t asked = asked_.load() ^ round_.load() << round_shift;
        return asked >> round_shift == 0 ? asked & size_mask : 0;
    }

    result<void> add_for_request(std::uint64_t size) {
        remove_empty([&](std::uint64_t bytes, bool awaited) {
            return !awaited && (bytes > pool_.largest_shared() || !has_room(size));
        });
        remove_empty([&](std::uint64_t, bool) { return !has_room(size); });
        return add(size, /*awaited=*/true);
    }

    /// Destroys empty chunks while `keep` bytes, or the low-water mark, stay free. Returns their bytes.
    std::uint64_t remove_spare(std::uint64_t keep, bool awaited_too) {
        keep = max_of(keep, options_.low_water);
        return remove_empty([&](std::uint64_t size, bool awaited) {
            return (awaited_too || !awaited) &&
                   (size > pool_.largest_shared() || max_of(free_bytes(), size) - size >= keep);
        });
    }

    /// Adds a chunk of at least `least` bytes. Each time the backend fails, it asks for half as much.
    result<void> add(std::uint64_t least, bool awaited) {
        if (!has_room(least)) {
            return errc::out_of_memory;
        }
        const std::uint64_t whole_pages = pages_for(least) * page_size;
        const std::uint64_t doubled =
            max_of(shared_.load(), options_.first_chunk_size, ceil_power_of_two(whole_pages));
        const bool dedicated = least > pool_.largest_shared();
        std::uint64_t size =
            min_of(dedicated ? whole_pages : min_of(doubled, pool_.largest_shared()), room());
        const auto chunk = pool_.prepare(size);
        if (!chunk) {
            return errc::out_of_memory;
        }
        auto memory = backend_.create(size);
        while (!memory && size > whole_pages) {
            size = max_of(pages_for(size / 2) * page_size, whole_pages);
            memory = backend_.create(size);
        }
        if (!memory) {
            return memory.error();
        }
        // The chunk is counted last: a thread that finds no room left must be able to find the chunk.
        pool_.open(*chunk, *memory, size, awaited);
        count(size, +1);
        refusal_.store(0);
        end_round();
        return {};
    }

    /// Destroys the empty chunks that `unwanted(size, awaited)` accepts, from the last. Returns their bytes.
    std::uint64_t remove_empty(auto&& unwanted) {
        std::uint64_t removed = 0;
        const auto chunks = pool_.entries();
        for (auto chunk = static_cast<std::uint32_t>(chunks.size()); chunk-- != 0;) {
            const std::uint64_t size = chunks[chunk].size.load();
            if (size == 0 || !unwanted(size, chunks[chunk].awaited.get()) || !pool_.empty(chunks[chunk])) {
                continue;
            }
            // The chunk is discounted first: a thread that finds it closed must be able to find room.
            count(size, -1);
            if (pool_.close(chunk)) {
                backend_.destroy(chunks[chunk].memory);
                removed += size;
            } else {
                count(size, +1);
            }
        }
        return removed;
    }

    void count(std::uint64_t size, int sign) {
        const auto times = static_cast<std::uint64_t>(sign);
        committed_.fetch_add(size * times);
        shared_.fetch_add(size > pool_.largest_shared() ? 0 : size * times);
        chunk_count_.fetch_add(times);
    }

    pool<Sync>& pool_;
    backend_ref backend_;
    heap_options options_;
    typename Sync::mutex mutex_{};
    std::uint64_t patience_ = 0; ///< How many times `serve` yields to an awaited chunk. The mutex guards it.
    std::uint64_t waited_ = 0;
    counter committed_;
    counter shared_; ///< The bytes of the chunks that are not dedicated.
    counter chunk_count_;
    counter round_;
    counter asked_;
    counter refusal_;
};

} // namespace spanheap::detail
