// Arithmetic on `words`, which is the compiler's own for every instruction set. It wraps.

using u32_lanes [[gnu::vector_size(width)]] = std::uint32_t;

SPANHEAP_INLINE u32_lanes unwrapped(words a) {
    return __builtin_bit_cast(u32_lanes, a.v);
}

SPANHEAP_INLINE words wrapped(u32_lanes a) {
    return {__builtin_bit_cast(decltype(words::v), a)};
}

SPANHEAP_INLINE words splat_words(std::uint32_t word) {
    return wrapped(u32_lanes{} + word);
}

SPANHEAP_INLINE words operator+(words a, words b) {
    return wrapped(unwrapped(a) + unwrapped(b));
}

SPANHEAP_INLINE words operator-(words a, words b) {
    return wrapped(unwrapped(a) - unwrapped(b));
}

SPANHEAP_INLINE words operator*(words a, words b) {
    return wrapped(unwrapped(a) * unwrapped(b));
}

SPANHEAP_INLINE words operator*(words a, std::uint32_t factor) {
    return wrapped(unwrapped(a) * factor);
}

SPANHEAP_INLINE words operator&(words a, std::uint32_t mask) {
    return wrapped(unwrapped(a) & mask);
}
