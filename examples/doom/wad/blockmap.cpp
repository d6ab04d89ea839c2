// A map's blockmap: read if it is stored and usable, built otherwise.
#include "wad/map_parts.hpp"

namespace doom {
namespace {

constexpr int block_shift = 7;
constexpr std::uint32_t end_of_list = 0xffff;
constexpr std::size_t header_words = 4;
constexpr std::size_t max_stored_words = 0x10000;
constexpr std::size_t max_built_entries = std::size_t{1} << 24;

result<blockmap> read_stored(byte_view lump, std::size_t line_count) {
    byte_reader in{lump};
    blockmap grid{read_point(in), in.u16(), in.u16(), {}, {}};
    const std::size_t block_count = area_of(grid.width, grid.height);
    if (in.overran() || block_count > in.remaining() / 2) {
        return fail("BLOCKMAP: truncated: too short for %dx%d blocks", grid.width, grid.height);
    }
    grid.lines.resize(lump.size() / 2);
    in = byte_reader{lump};
    std::generate(grid.lines.begin(), grid.lines.end(), [&] { return in.u16(); });

    // Blocks may share the tails of their lists, so measure all lists at once. For each word: where the list
    // that starts there ends, or first goes wrong.
    const auto words = static_cast<std::uint32_t>(grid.lines.size());
    std::vector<std::uint32_t> stops(words + 1, words);
    for (std::uint32_t i = words; i-- > 0;) {
        stops[i] = grid.lines[i] == end_of_list || grid.lines[i] >= line_count ? i : stops[i + 1];
    }
    grid.blocks.reserve(block_count);
    for (std::size_t i = 0; i < block_count; ++i) {
        const std::uint32_t first = std::min(grid.lines[header_words + i], words);
        const std::uint32_t stop = stops[first];
        if (stop == words) {
            return fail("BLOCKMAP: truncated: the list of block %zu has no end", i);
        }
        if (grid.lines[stop] != end_of_list) {
            return bad_index("BLOCKMAP", i, "line", grid.lines[stop], line_count);
        }
        grid.blocks.push_back({first, stop - first});
    }
    return grid;
}

/// Calls `visit(block)` for each block that a line touches, row by row.
void for_each_block(const blockmap& grid, const map_line& line, auto visit) {
    const auto [low, high] =
        line.from.y <= line.to.y ? std::pair{line.from, line.to} : std::pair{line.to, line.from};
    const int x0 = low.x.floor() - grid.origin.x.floor();
    const int y0 = low.y.floor() - grid.origin.y.floor();
    const int x1 = high.x.floor() - grid.origin.x.floor();
    const int y1 = high.y.floor() - grid.origin.y.floor();
    for (int row = y0 >> block_shift; row <= y1 >> block_shift; ++row) {
        const auto x_at = [&](int y) {
            return x0 + static_cast<int>(std::int64_t{x1 - x0} * (y - y0) / (y1 - y0));
        };
        const int enters = row << block_shift <= y0 ? x0 : x_at(row << block_shift);
        const int leaves = (row + 1) << block_shift > y1 ? x1 : x_at((row + 1) << block_shift);
        // One unit to spare on each side makes up for the rounding.
        const int first = std::max(std::min(enters, leaves) - 1, 0) >> block_shift;
        const int last = std::min((std::max(enters, leaves) + 1) >> block_shift, grid.width - 1);
        for (int column = first; column <= last; ++column) {
            visit(grid.index_of(column, row));
        }
    }
}

result<blockmap> build(std::span<const map_line> lines) {
    scene::point low = lines[0].from;
    scene::point high = low;
    for (const map_line& line : lines) {
        low = {std::min({low.x, line.from.x, line.to.x}), std::min({low.y, line.from.y, line.to.y})};
        high = {std::max({high.x, line.from.x, line.to.x}), std::max({high.y, line.from.y, line.to.y})};
    }
    blockmap grid{low,
                  ((high.x.floor() - low.x.floor()) >> block_shift) + 1,
                  ((high.y.floor() - low.y.floor()) >> block_shift) + 1,
                  {},
                  {}};
    grid.blocks.resize(area_of(grid.width, grid.height));

    std::size_t total = 0;
    for (const map_line& line : lines) {
        for_each_block(grid, line, [&](std::size_t block) {
            ++grid.blocks[block].count;
            ++total;
        });
        if (total > max_built_entries) {
            return fail("BLOCKMAP: building it would pass the limit of %zu entries", max_built_entries);
        }
    }
    for (std::uint32_t first = 0; blockmap::run & block : grid.blocks) {
        block.first = first;
        first += std::exchange(block.count, 0);
    }
    grid.lines.resize(total);
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
        for_each_block(grid, lines[i], [&](std::size_t index) {
            blockmap::run& block = grid.blocks[index];
            grid.lines[block.first + block.count++] = i;
        });
    }
    return grid;
}

} // namespace

result<blockmap> read_blockmap(byte_view lump, std::span<const map_line> lines) {
    return lump.empty() || lump.size() / 2 > max_stored_words ? build(lines)
                                                              : read_stored(lump, lines.size());
}

} // namespace doom
