// Partial loads and stores, for the instruction sets that have no byte masks.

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

/// Reads only `count` bytes, from 1 to `width`.
SPANHEAP_INLINE bytes load_first(const std::uint8_t* from, int count) {
    alignas(width) std::array<std::uint8_t, width> staged{};
    copy_short(staged.data(), from, count);
    return load(staged.data());
}

/// Writes only `count` bytes, from 1 to `width`.
SPANHEAP_INLINE void store_first(std::uint8_t* to, bytes vector, int count) {
    alignas(width) std::array<std::uint8_t, width> staged;
    store(staged.data(), vector);
    copy_short(to, staged.data(), count);
}
