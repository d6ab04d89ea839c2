// Plays a trace against a heap.
#pragma once

#include <spanheap/heap/statistics.hpp>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

namespace heap_replay {

struct settings {
    std::optional<std::uint64_t> fixed; ///< The size of the only chunk.
    std::uint32_t latency = 3;          ///< The `frame` lines that a retired slice waits for.
};

/// A slice that is not yet reusable.
struct held_range {
    std::uint32_t chunk = 0;
    std::uint64_t chunk_size = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool retired = false;
};

struct outcome {
    std::uint64_t allocations = 0; ///< Failures included.
    std::uint64_t failures = 0;
    std::uint64_t frees = 0;
    std::uint64_t retirements = 0;
    std::uint64_t frames = 0;
    std::uint64_t peak_requested = 0; ///< The most bytes that were requested and not yet reusable.
    std::uint64_t peak_reached = 0;   ///< The most that the chunks' highest end offsets added up to.
    std::uint64_t peak_committed = 0;
    std::vector<held_range> at_peak;
    std::vector<held_range> at_end;
    spanheap::heap_statistics final_state;
};

/// Replays a whole trace through one cache. If `offsets` is given, it gets a line for each `alloc`.
/// Throws `bad_line`.
outcome replay(std::istream& trace, const settings& chosen, std::ostream* offsets = nullptr);

} // namespace heap_replay
