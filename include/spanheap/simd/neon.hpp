// The vector operations of the kernels, for NEON on AArch64. They are documented in avx2.hpp.
#pragma once

#include <spanheap/simd/target.hpp>

#if SPANHEAP_NEON_KERNELS

#include <arm_neon.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace spanheap::inline SPANHEAP_ABI::simd::neon {

struct target {};

inline constexpr int width = 16;
inline constexpr int window = 16;

struct bytes {
    uint8x16_t v;
};

struct words {
    uint32x4_t v;
};

// Memory

SPANHEAP_INLINE bytes load(const std::uint8_t* from) {
    return {vld1q_u8(from)};
}

SPANHEAP_INLINE void store(void* to, auto vector) {
    std::memcpy(to, &vector.v, width);
}

SPANHEAP_INLINE bytes load_window(const std::uint8_t* from) {
    return load(from);
}

SPANHEAP_INLINE bytes load_windows(const std::uint8_t* base, const std::array<std::size_t, 1>& offsets) {
    return load(base + offsets[0]);
}

SPANHEAP_INLINE bytes load_lanes(const std::uint8_t* from, std::ptrdiff_t /*stride*/) {
    return load(from);
}

SPANHEAP_INLINE void store_lanes(std::uint8_t* to, std::ptrdiff_t /*stride*/, bytes vector) {
    store(to, vector);
}

// Bytes

SPANHEAP_INLINE bytes splat(int byte) {
    return {vdupq_n_u8(static_cast<std::uint8_t>(byte))};
}

SPANHEAP_INLINE bytes byte_indices() {
    return {vcombine_u8(vcreate_u8(0x0706050403020100), vcreate_u8(0x0f0e0d0c0b0a0908))};
}

SPANHEAP_INLINE bytes operator+(bytes a, bytes b) {
    return {vaddq_u8(a.v, b.v)};
}

SPANHEAP_INLINE bytes operator-(bytes a, bytes b) {
    return {vsubq_u8(a.v, b.v)};
}

SPANHEAP_INLINE bytes operator&(bytes a, bytes b) {
    return {vandq_u8(a.v, b.v)};
}

SPANHEAP_INLINE bytes operator|(bytes a, bytes b) {
    return {vorrq_u8(a.v, b.v)};
}

SPANHEAP_INLINE bool is_zero(bytes a) {
    return vmaxvq_u8(a.v) == 0;
}

template <int Count>
SPANHEAP_INLINE bytes shift_right(bytes a) {
    return {vshrq_n_u8(a.v, Count)};
}

SPANHEAP_INLINE bytes select_by_top_bit(bytes condition, bytes set, bytes clear) {
    return {vbslq_u8(vcltzq_s8(vreinterpretq_s8_u8(condition.v)), set.v, clear.v)};
}

SPANHEAP_INLINE bytes interleave_low(bytes a, bytes b) {
    return {vzip1q_u8(a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_high(bytes a, bytes b) {
    return {vzip2q_u8(a.v, b.v)};
}

// Tables

SPANHEAP_INLINE bytes shuffle(bytes table, bytes index) {
    return {vqtbl1q_u8(table.v, index.v)};
}

SPANHEAP_INLINE bytes lookup_vector(bytes table, bytes index) {
    return shuffle(table, index);
}

/// Replaces the bytes of `found` whose index is among the 64 from `start` on.
SPANHEAP_INLINE bytes lookup_64(bytes found, const std::uint8_t* table, int start, bytes index) {
    return {vqtbx4q_u8(found.v, vld1q_u8_x4(table + start), (index - splat(start)).v)};
}

SPANHEAP_INLINE bytes lookup_256(const std::uint8_t* table, bytes index) {
    bytes found = index;
    SPANHEAP_UNROLL
    for (int start = 0; start < 256; start += 64) {
        found = lookup_64(found, table, start, index);
    }
    return found;
}

SPANHEAP_INLINE bytes lookup_short(const std::uint8_t* table, int size, bytes index) {
    if (size >= 64) {
        return lookup_64(lookup_64(index, table, 0, index), table, size - 64, index);
    }
    bytes found = index;
    SPANHEAP_UNROLL
    for (int next = 0; next < 64; next += width) {
        const int start = next < size - width ? next : size - width;
        found.v = vqtbx1q_u8(found.v, load(table + start).v, (index - splat(start)).v);
    }
    return found;
}

// Parts of vectors

#include <spanheap/simd/partial.inl>

SPANHEAP_INLINE bytes load_first(const std::uint8_t* from, int count) {
    alignas(width) std::array<std::uint8_t, width> staged{};
    copy_short(staged.data(), from, count);
    return load(staged.data());
}

// Words

#include <spanheap/simd/words.inl>

SPANHEAP_INLINE words word_indices() {
    return {uint32x4_t{0, 1, 2, 3}};
}

SPANHEAP_INLINE bytes top_bytes(const std::array<words, 4>& from) {
    // Each step keeps a vector's top byte, and shifts those gathered so far in below it.
    return {vreinterpretq_u8_u32(
        vsriq_n_u32(from[3].v, vsriq_n_u32(from[2].v, vsriq_n_u32(from[1].v, from[0].v, 8), 8), 8))};
}

SPANHEAP_INLINE bytes add_where_greater(bytes a, words value, const std::array<words, 4>& limits) {
    std::array<words, 4> greater;
    SPANHEAP_UNROLL
    for (std::size_t k = 0; k < 4; ++k) {
        greater[k].v = vcgtq_s32(vreinterpretq_s32_u32(value.v), vreinterpretq_s32_u32(limits[k].v));
    }
    return a - top_bytes(greater);
}

SPANHEAP_INLINE words gather(const std::uint32_t* table, const std::uint8_t* indices) {
    return {uint32x4_t{table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]}};
}

SPANHEAP_INLINE float64x2_t load_as_doubles(const void* from) {
    return vcvtq_f64_s64(vmovl_s32(vld1_s32(static_cast<const std::int32_t*>(from))));
}

SPANHEAP_INLINE void divide_scaled(const void* dividends, double scale, const void* divisors,
                                   void* quotients) {
    const float64x2_t quotient =
        vdivq_f64(vmulq_n_f64(load_as_doubles(dividends), scale), load_as_doubles(divisors));
    const float64x2_t capped = vminnmq_f64(quotient, vdupq_n_f64(INT32_MAX));
    vst1_s32(static_cast<std::int32_t*>(quotients), vqmovn_s64(vcvtq_s64_f64(capped)));
}

} // namespace spanheap::simd::neon

#endif
