// Inner loops for a CPU with seven registers and an 8 KB cache. They give the bytes of the scalar drawers.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/draw/scalar.hpp>
#include <spanheap/vga/detail/sources.hpp>
#include <spanheap/vga/detail/x86.hpp>

#include <array>
#include <climits>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::vga::detail {

/// In place of a stride that is known when compiling.
inline constexpr address any_stride = 0;

/// Fills a cell whose planes are selected.
template <bus Bus, class Cell>
struct cell_store {
    [[no_unique_address]] Bus io;

    SPANHEAP_INLINE void operator()(address at, std::uint8_t colour) const {
        io.store(at, static_cast<Cell>(colour * 0x01010101U));
    }
};

/// Cells that lie `stride` apart. Each form of loop takes the members that suit it.
struct cell_run {
    address first;
    /// Where the cell after the last would be.
    address end;
    address stride;
    int minus_count;
};

/// Whether there is assembly for these cells.
template <address Stride, class Source, class Store>
concept in_assembly =
#if SPANHEAP_X86_BUS
    Stride != any_stride && std::same_as<Store, cell_store<flat_bus, std::uint8_t>> &&
    requires(Source next) { x86::run_block<Stride>(0, 0, next); };
#else
    false;
#endif

template <address Stride, address... Index>
SPANHEAP_INLINE void run_block(address& at, auto& next, auto put, std::integer_sequence<address, Index...>) {
    (put(at + Index * Stride, next()), ...);
    at += sizeof...(Index) * Stride;
}

template <address Stride, address Size>
SPANHEAP_INLINE void run_remainder(address& at, unsigned count, auto& next, auto put) {
    if constexpr (Size > 1) {
        run_remainder<Stride, Size / 2>(at, count, next, put);
    }
    if ((count & Size) != 0) {
        run_block<Stride>(at, next, put, std::make_integer_sequence<address, Size>{});
    }
}

/// Calls `put(address, next())` for each of up to `Most` cells. A known stride unrolls the loop, and only
/// then may there be no cells.
template <address Stride, int Most = INT_MAX, class Source, class Store>
SPANHEAP_INLINE void run_cells(cell_run cells, Source next, Store put) {
    auto count = static_cast<unsigned>(-cells.minus_count);
    if constexpr (Stride == any_stride) {
        do {
            put(cells.first, next());
            cells.first += cells.stride;
        } while (--count != 0);
    } else if constexpr (in_assembly<Stride, Source, Store>) {
#if SPANHEAP_X86_BUS
        x86::run_blocks<Stride, Most>(cells.end, cells.minus_count, next);
#endif
    } else {
        // A block for each low bit of the count, and then blocks of 16.
        run_remainder<Stride, 8>(cells.first, count, next, put);
        for (count /= 16; count != 0; --count) {
            run_block<Stride>(cells.first, next, put, std::make_integer_sequence<address, 16>{});
        }
    }
}

inline constexpr std::size_t tallest_fast_column = 256;

/// For a height that is a power of two, how many of a coordinate's top bits count its repeats; otherwise 0.
template <int Bits>
inline constexpr auto wrapping_lifts = [] {
    std::array<std::uint8_t, tallest_fast_column + 1> lifts{};
    for (unsigned height = 2; height < lifts.size(); height *= 2) {
        lifts[height] = static_cast<std::uint8_t>(32 - Bits - trailing_zeros(height));
    }
    return lifts;
}();

/// The loops are unrolled only on a page of at most this many rows.
inline constexpr int tallest_unrolled_page = 512;

/// Whether a run's rows are all below `height`, with no wrapping. It may say no to a huge step.
template <address Stride, int Bits>
SPANHEAP_INLINE bool stays_inside(ramp v, int minus_count, std::size_t height) {
    const auto steps = static_cast<unsigned>(~minus_count);
    if (Stride == any_stride ? std::uint64_t{v.step} * steps > UINT32_MAX
                             : v.step > UINT32_MAX / tallest_unrolled_page) {
        return false;
    }
    const std::uint32_t last = v.start + v.step * steps;
    return last >= v.start && last >> Bits < height;
}

/// Draws the usual columns, and returns false for the rest: very tall ones, and those that pass an end of
/// their texels unless a shift wraps them.
template <address Stride, int Bits, one_of<repeat, clamped> Sampler, class Store>
SPANHEAP_INLINE bool fast_column(cell_run cells, const basic_column<Bits>& run, const Sampler& sample,
                                 const lit& shade, Store put) {
    constexpr bool repeats = std::same_as<Sampler, repeat>;
    constexpr bool specialized = in_assembly<Stride, magnified_texels, Store>;
    constexpr std::uint32_t one = 1U << Bits;
    // Nearly all of Doom's walls repeat after 128 rows.
    constexpr unsigned usual_bits = 7;
    const std::size_t height = sample.texels.size();
    const bool usual = specialized && repeats && height == 1U << usual_bits;
    ramp v{run.v.bits(), run.step.bits()};
    const auto lifted = [&](unsigned lift) { return ramp{v.start << lift, v.step << lift}; };
    const auto texels = [&] { return sample.texels.data(); };
    const auto light = [&] { return shade.light->data(); };

    if (usual) {
        v.start &= (one << usual_bits) - 1;
    } else if (height > tallest_fast_column) [[unlikely]] {
        return false;
    }
    if ((!usual || v.step <= one) && stays_inside<Stride, Bits>(v, cells.minus_count, height)) {
        if (v.step == one) { // The weapon in hand, and the sky.
            run_cells<Stride>(cells, unscaled_texels{texels() + (v.start >> Bits), light()}, put);
        } else if (specialized && v.step < one) {
            if constexpr (specialized) {
                run_cells<Stride>(cells, magnified_texels::along<Bits>(texels(), light(), v), put);
            }
        } else {
            run_cells<Stride>(cells, scaled_texels{texels(), light(), v, constant_shift<Bits>{}}, put);
        }
    } else if (usual) {
        if constexpr (specialized && repeats) {
            run_cells<Stride>(cells,
                              scaled_texels{texels(), light(), lifted(32 - Bits - usual_bits),
                                            constant_shift<32 - usual_bits>{}},
                              put);
        }
    } else if (const unsigned lift = repeats ? wrapping_lifts<Bits>[height] : 0; lift != 0) {
        run_cells<Stride>(cells, scaled_texels{texels(), light(), lifted(lift), Bits + lift}, put);
    } else {
        return false;
    }
    return true;
}

/// `path_of(run, sample).u`, for which a 386 needs only four loads.
template <int Bits>
SPANHEAP_INLINE ramp packed_path(const basic_span<Bits>& run, const packed_flat& sample) {
    const auto join = [](std::uint32_t high, std::uint32_t low) {
        auto halves = std::bit_cast<std::array<std::uint16_t, 2>>(high);
        halves[std::endian::native == std::endian::little ? 0 : 1] = static_cast<std::uint16_t>(low >> 16);
        return std::bit_cast<std::uint32_t>(halves);
    };
    const auto [u, v] = path_of(run, static_cast<const exact_flat&>(sample));
    return {join(u.start, v.start), join(u.step, v.step)};
}

/// Yields the colour of a span's cell `first`, and then of every `Every`th.
template <int Every, int Bits, class Sampler, class Shader>
SPANHEAP_INLINE auto colours_along(const basic_span<Bits>& run, const Sampler& sample, Shader shade,
                                   int first) {
    if constexpr (std::same_as<Sampler, packed_flat> && std::same_as<Shader, lit>) {
        const ramp both = packed_path(run, sample);
        return packed_texels{sample.texels.data(), shade.light->data(), {both.at(first), both.step * Every}};
    } else {
        return [shade, texel_of = texels_along(run, sample), i = first - Every]() mutable {
            return shade(texel_of(i += Every));
        };
    }
}

} // namespace spanheap::vga::detail
