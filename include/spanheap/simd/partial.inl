// Partial stores, for the instruction sets that have no byte masks.

/// Copies 1 to 2 `Piece` bytes as two pieces that may overlap.
template <int Piece = width / 2>
SPANHEAP_INLINE void copy_short(std::uint8_t* to, const std::uint8_t* from, int count) {
    if (Piece == 1 || count >= Piece) {
        std::memcpy(to, from, Piece);
        std::memcpy(to + count - Piece, from + count - Piece, Piece);
    } else if constexpr (Piece > 1) {
        copy_short<Piece / 2>(to, from, count);
    }
}

/// Writes only `count` bytes, from 1 to `width`.
SPANHEAP_INLINE void store_first(std::uint8_t* to, bytes vector, int count) {
    alignas(width) std::array<std::uint8_t, width> staged;
    store(staged.data(), vector);
    copy_short(to, staged.data(), count);
}

/// All ones in the first `count` bytes, from 0 to `width`.
SPANHEAP_INLINE bytes first_bytes(int count) {
    alignas(64) static constexpr std::array<std::int64_t, 8> edge{-1, -1, -1, -1};
    return load(reinterpret_cast<const std::uint8_t*>(edge.data()) + 32 - count);
}

/// As `store_first`, but faster, where a whole vector may be read and written back.
SPANHEAP_INLINE void merge_first(std::uint8_t* to, bytes vector, int count) {
    store(to, select_by_top_bit(first_bytes(count), vector, load(to)));
}

/// As `store_first`, but with no branch, where the vector `before` has just been stored before `to`.
SPANHEAP_INLINE void store_last(std::uint8_t* to, bytes before, bytes vector, int count) {
    // The bytes are rotated to the end of a vector, whose start is then stored over again.
    store(to + count - width, lookup_vector(vector, (byte_indices() + splat(count)) & splat(width - 1)));
    store(to - width, before);
}
