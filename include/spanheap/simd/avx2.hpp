// The vector operations of the kernels, for AVX2. This file documents them for every instruction set.
#pragma once

#include <spanheap/simd/target.hpp>

#if SPANHEAP_X86_KERNELS

#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

SPANHEAP_BEGIN_AVX2
namespace spanheap::inline SPANHEAP_ABI::simd::avx2 {

/// The first argument of each kernel, which brings this namespace into the lookup.
struct target {};

/// Bytes in a vector.
inline constexpr int width = 32;
/// Bytes that one `shuffle` can choose from. A vector is one window or several.
inline constexpr int window = 16;

struct bytes {
    __m256i v;
};

/// Lanes of 32 bits.
struct words {
    __m256i v;
};

// Memory

SPANHEAP_INLINE __m128i load_16(const std::uint8_t* from) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}

SPANHEAP_INLINE bytes load(const std::uint8_t* from) {
    return {_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))};
}

SPANHEAP_INLINE void store(void* to, auto vector) {
    _mm256_storeu_si256(static_cast<__m256i*>(to), vector.v);
}

#include <spanheap/simd/partial.inl>

SPANHEAP_INLINE bytes splat(int byte) {
    return {_mm256_set1_epi8(static_cast<char>(byte))};
}

/// As `store_first`, but faster, where a whole vector may be read and written back.
SPANHEAP_INLINE void merge_first(std::uint8_t* to, bytes vector, int count) {
    const __m256i index =
        _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110, 0x1f1e1d1c1b1a1918);
    store(to, bytes{_mm256_blendv_epi8(load(to).v, vector.v, _mm256_cmpgt_epi8(splat(count).v, index))});
}

/// Loads each window from `base` plus its own offset.
SPANHEAP_INLINE bytes load_windows(const std::uint8_t* base, const std::array<std::size_t, 2>& offsets) {
    return {_mm256_set_m128i(load_16(base + offsets[1]), load_16(base + offsets[0]))};
}

/// Loads the 16-byte lanes from places `stride` apart.
SPANHEAP_INLINE bytes load_lanes(const std::uint8_t* from, std::ptrdiff_t stride) {
    return {_mm256_set_m128i(load_16(from + stride), load_16(from))};
}

SPANHEAP_INLINE void store_lanes(std::uint8_t* to, std::ptrdiff_t stride, bytes vector) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(vector.v));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + stride), _mm256_extracti128_si256(vector.v, 1));
}

// Bytes

SPANHEAP_INLINE bytes operator+(bytes a, bytes b) {
    return {_mm256_add_epi8(a.v, b.v)};
}

SPANHEAP_INLINE bytes operator-(bytes a, bytes b) {
    return {_mm256_sub_epi8(a.v, b.v)};
}

SPANHEAP_INLINE bytes operator&(bytes a, bytes b) {
    return {_mm256_and_si256(a.v, b.v)};
}

template <int Count>
SPANHEAP_INLINE bytes shift_right(bytes a) {
    return bytes{_mm256_srli_epi16(a.v, Count)} & splat(0xff >> Count);
}

/// `set` where the top bit of `condition` is set, and `clear` elsewhere.
SPANHEAP_INLINE bytes select_by_top_bit(bytes condition, bytes set, bytes clear) {
    return {_mm256_blendv_epi8(clear.v, set.v, condition.v)};
}

/// Alternates the bytes of the low halves of each 16-byte lane.
SPANHEAP_INLINE bytes interleave_low(bytes a, bytes b) {
    return {_mm256_unpacklo_epi8(a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_high(bytes a, bytes b) {
    return {_mm256_unpackhi_epi8(a.v, b.v)};
}

// Tables

/// Each index, which is below `window`, picks a byte from its own window of `table`.
SPANHEAP_INLINE bytes shuffle(bytes table, bytes index) {
    return {_mm256_shuffle_epi8(table.v, index.v)};
}

/// Looks up in 2^Depth rows of 16 bytes, from row `First` on, as a tree of choices by the index's high bits.
template <int Depth, int First = 0>
SPANHEAP_INLINE bytes lookup_rows(const std::uint8_t* table, int last_row, bytes index) {
    if constexpr (Depth == 0) {
        const int row = 16 * First < last_row ? 16 * First : last_row;
        return shuffle({_mm256_broadcastsi128_si256(load_16(table + row))}, index & splat(15));
    } else {
        const bytes low = lookup_rows<Depth - 1, First>(table, last_row, index);
        const bytes high = lookup_rows<Depth - 1, First + (1 << (Depth - 1))>(table, last_row, index);
        return select_by_top_bit({_mm256_slli_epi16(index.v, 4 - Depth)}, high, low);
    }
}

/// Looks each index up in a table of 256 bytes.
SPANHEAP_INLINE bytes lookup_256(const std::uint8_t* table, bytes index) {
    return lookup_rows<4>(table, 240, index);
}

/// The fewest bytes that `lookup_short` accepts.
inline constexpr int shortest_table = 16;

/// Looks each index up in a table of at most 128 bytes, and reads nothing past its `size`.
SPANHEAP_INLINE bytes lookup_short(const std::uint8_t* table, int size, bytes index) {
    if (size == 128) {
        return lookup_rows<3>(table, 112, index);
    }
    // A last row that is not whole is loaded from further back, so its indices move up.
    const bytes in_last_row{_mm256_cmpgt_epi8(index.v, splat((size & ~15) - 1).v)};
    return lookup_rows<3>(table, size - 16, index + (in_last_row & splat(-size & 15)));
}

// Words

SPANHEAP_INLINE words splat_words(std::uint32_t word) {
    return {_mm256_set1_epi32(static_cast<int>(word))};
}

/// 0, 1, 2 and so on.
SPANHEAP_INLINE words word_indices() {
    return {_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)};
}

SPANHEAP_INLINE words operator+(words a, words b) {
    return {_mm256_add_epi32(a.v, b.v)};
}

SPANHEAP_INLINE words operator*(words a, words b) {
    return {_mm256_mullo_epi32(a.v, b.v)};
}

/// Byte k of each lane of the result is the top byte of that lane in `from[k]`.
SPANHEAP_INLINE bytes top_bytes(const std::array<words, 4>& from) {
    const __m256i even = _mm256_blend_epi16(_mm256_srli_epi32(from[0].v, 16), from[2].v, 0xaa);
    const __m256i odd = _mm256_blend_epi16(_mm256_srli_epi32(from[1].v, 16), from[3].v, 0xaa);
    return {_mm256_blendv_epi8(odd, _mm256_srli_epi16(even, 8), _mm256_set1_epi16(0xff))};
}

/// The entries of `table` that the `width / 4` bytes at `indices` name.
SPANHEAP_INLINE words gather(const std::uint32_t* table, const std::uint8_t* indices) {
    // Eight loads: on Zen 3 the gather instruction is slower than a scalar loop.
    const auto* const entries = reinterpret_cast<const int*>(table);
    return {_mm256_setr_epi32(entries[indices[0]], entries[indices[1]], entries[indices[2]],
                              entries[indices[3]], entries[indices[4]], entries[indices[5]],
                              entries[indices[6]], entries[indices[7]])};
}

/// For `width / 8` signed 32-bit values: dividend * scale / divisor, truncated and saturated. 0 / 0 is
/// highest.
SPANHEAP_INLINE void divide_scaled(const void* dividends, double scale, const void* divisors,
                                   void* quotients) {
    const __m256d a = _mm256_cvtepi32_pd(_mm_loadu_si128(static_cast<const __m128i*>(dividends)));
    const __m256d b = _mm256_cvtepi32_pd(_mm_loadu_si128(static_cast<const __m128i*>(divisors)));
    const __m256d quotient = _mm256_div_pd(_mm256_mul_pd(a, _mm256_set1_pd(scale)), b);
    const __m256d capped = _mm256_min_pd(quotient, _mm256_set1_pd(INT32_MAX));
    _mm_storeu_si128(static_cast<__m128i*>(quotients), _mm256_cvttpd_epi32(capped));
}

} // namespace spanheap::simd::avx2
SPANHEAP_END_TARGET

#endif
