// Statistics, gathered by a walk so that allocation need not keep them.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/lane.hpp>
#include <spanheap/heap/detail/pool.hpp>
#include <spanheap/heap/statistics.hpp>

#include <array>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Bytes, for each kind of block.
struct census {
    using by_kind = std::array<std::uint64_t, block::kind_count>;

    by_kind taken{}; ///< From the pool: live, cached or retired.
    by_kind cached{};
    by_kind retired{};
    std::uint64_t page_bytes = 0;
    std::uint64_t committed = 0;

    /// Calls `visit` with the statistics of each chunk.
    template <class Sync>
    census(const pool<Sync>& shared, const lane_list<Sync>& lanes, const depot<Sync>& parcels, auto&& visit) {
        const auto entries = shared.entries();
        for (std::uint32_t chunk = 0; chunk < entries.size(); ++chunk) {
            const std::uint64_t size = entries[chunk].size.load();
            if (size == 0) {
                continue;
            }
            const bool dedicated = size > shared.largest_shared();
            committed += size;
            visit(chunk_statistics{chunk, size, dedicated});
            if (dedicated) {
                taken[block::dedicated] += shared.empty(entries[chunk]) ? 0 : size;
            } else if (const auto* map = entries[chunk].map.load()) {
                map->walk([&](const extent& each) { count(each); });
            }
        }
        parcels.for_each([&](block each) { cached[each.kind()] += each ? class_sizes[each.kind()] : 0; });
        lanes.for_each([&](const lane<Sync>& each) {
            for (unsigned kind = 0; kind < block::kind_count; ++kind) {
                cached[kind] +=
                    kind < class_count ? std::uint64_t{each.cached.count(kind)} * class_sizes[kind] : 0;
                retired[kind] += each.retired_bytes[kind].get();
            }
        });
    }

    /// Whether all that is cached or retired is also taken.
    [[nodiscard]] bool adds_up() const {
        for (unsigned kind = 0; kind < block::kind_count; ++kind) {
            if (cached[kind] > taken[kind] || retired[kind] > taken[kind] - cached[kind]) {
                return false;
            }
        }
        return true;
    }

    /// Other threads may have moved blocks during the count, so each figure is held to what is possible.
    [[nodiscard]] heap_totals totals() const {
        heap_totals total;
        total.committed = committed;
        total.available = total.committed;
        for (unsigned kind = 0; kind < block::kind_count; ++kind) {
            const std::uint64_t all = min_of(taken[kind], total.available);
            const std::uint64_t in_caches = min_of(cached[kind], all);
            const bool negative = static_cast<std::int64_t>(retired[kind]) < 0;
            const std::uint64_t waiting = negative ? 0 : min_of(retired[kind], all - in_caches);
            const std::uint64_t live = all - in_caches - waiting;
            total.available -= all;
            total.live += live;
            total.cached += in_caches;
            total.retired += waiting;
            if (kind < class_count) {
                const std::uint64_t size = class_sizes[kind];
                total.classes[kind] = {size, live / size, in_caches / size, waiting / size};
            }
        }
        return total;
    }

private:
    void count(const extent& each) {
        const auto free_slots = static_cast<std::uint64_t>(count_ones(each.free_slots));
        taken[each.first.kind()] += (each.blocks - min_of(free_slots, each.blocks)) * each.block_size;
        page_bytes += pages_for(each.blocks * each.block_size) * page_size;
    }
};

} // namespace spanheap::detail
