// Transposition by tiles. A tile is `tile_side` wide lines of a whole vector each, or `width` narrow lines of
// `tile_side` bytes.

inline constexpr int tile_side = 16;

using tile = std::array<bytes, tile_side>;

/// Transposes each 16x16 block of lanes, by four perfect shuffles.
SPANHEAP_INLINE void transpose_lanes(tile& lines) {
    SPANHEAP_UNROLL
    for (int round = 0; round < 4; ++round) {
        tile shuffled;
        SPANHEAP_UNROLL
        for (std::size_t i = 0; i < tile_side / 2; ++i) {
            shuffled[2 * i] = interleave_low(lines[i], lines[i + tile_side / 2]);
            shuffled[2 * i + 1] = interleave_high(lines[i], lines[i + tile_side / 2]);
        }
        SPANHEAP_UNROLL
        for (std::size_t i = 0; i < tile_side; ++i) {
            lines[i] = shuffled[i];
        }
    }
}

SPANHEAP_INLINE void narrow_to_wide(const std::uint8_t* narrow, std::ptrdiff_t narrow_pitch,
                                    std::uint8_t* wide, std::ptrdiff_t wide_pitch) {
    tile lines;
    SPANHEAP_UNROLL
    for (int i = 0; i < tile_side; ++i) {
        lines[static_cast<std::size_t>(i)] = load_lanes(narrow + i * narrow_pitch, tile_side * narrow_pitch);
    }
    transpose_lanes(lines);
    SPANHEAP_UNROLL
    for (int i = 0; i < tile_side; ++i) {
        store(wide + i * wide_pitch, lines[static_cast<std::size_t>(i)]);
    }
}

SPANHEAP_INLINE void wide_to_narrow(const std::uint8_t* wide, std::ptrdiff_t wide_pitch, std::uint8_t* narrow,
                                    std::ptrdiff_t narrow_pitch) {
    tile lines;
    SPANHEAP_UNROLL
    for (int i = 0; i < tile_side; ++i) {
        lines[static_cast<std::size_t>(i)] = load(wide + i * wide_pitch);
    }
    transpose_lanes(lines);
    SPANHEAP_UNROLL
    for (int i = 0; i < tile_side; ++i) {
        store_lanes(narrow + i * narrow_pitch, tile_side * narrow_pitch, lines[static_cast<std::size_t>(i)]);
    }
}

/// Byte j of line i becomes byte i of line j. Returns false, and does nothing, if not even one tile fits.
inline bool transpose_bytes(target, const std::uint8_t* from, std::ptrdiff_t from_pitch, std::uint8_t* to,
                            std::ptrdiff_t to_pitch, int from_lines, int to_lines) {
    if (from_lines < width || to_lines < tile_side) {
        return false;
    }
    // A block uses up each cache line that it touches, on both sides. The last tiles overlap their
    // neighbours.
    constexpr int block = 64;
    for (int block_start = 0; block_start < to_lines; block_start += block) {
        const int block_end = min_of(block_start + block, to_lines);
        for (int next_i = 0; next_i < from_lines; next_i += width) {
            const int i = min_of(next_i, from_lines - width);
            for (int next_j = block_start; next_j < block_end; next_j += tile_side) {
                const int j = min_of(next_j, to_lines - tile_side);
                narrow_to_wide(from + i * from_pitch + j, from_pitch, to + j * to_pitch + i, to_pitch);
            }
        }
    }
    return true;
}
