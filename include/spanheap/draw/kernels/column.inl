// Columns into contiguous memory.

/// A texture column, lit once for all the neighbours on the screen that show it. After its end it repeats for
/// the length of a vector, so that a window may start at any texel.
template <class Shader>
class lit_texels {
public:
    static constexpr std::size_t tallest = 1024;

    SPANHEAP_INLINE const std::uint8_t* of(texel_column texels, Shader shade) {
        if (texels.data() != source_.data() || texels.size() != source_.size() || shade_ != shade) {
            light(texels, shade);
        }
        return lit_.data();
    }

private:
    SPANHEAP_NOINLINE void light(texel_column texels, Shader shade) {
        source_ = texels;
        shade_ = shade;
        const int height = static_cast<int>(texels.size());
        const bytes first =
            shade_vector(shade, height < width ? load_first(texels.data(), height) : load(texels.data()));
        store(lit_.data(), first);
        for (int next = width; next < height; next += width) {
            const int row = min_of(next, height - width);
            store(lit_.data() + row, shade_vector(shade, load(texels.data() + row)));
        }
        for (int row = height; row < height + width; row += height) {
            store(lit_.data() + row, first);
        }
    }

    texel_column source_;
    std::optional<Shader> shade_;
    alignas(width) std::array<std::uint8_t, tallest + std::size_t{2} * width> lit_;
};

/// The ramp with its whole texels in the top byte.
template <int Bits>
SPANHEAP_INLINE detail::ramp in_top_byte(detail::ramp v) {
    return {v.start << (24 - Bits), v.step << (24 - Bits)};
}

/// Where in a repeating column one vector of pixels after another starts.
class column_cursor {
public:
    SPANHEAP_INLINE column_cursor(detail::ramp v, std::uint32_t period)
        : v_(v), period_(period),
          stride_(v.step * width < period ? v.step * width : v.step * width % period) {}

    SPANHEAP_INLINE detail::ramp next() {
        const std::uint32_t moved = v_.start + stride_;
        return {std::exchange(v_.start, min_of(moved, moved - period_)), v_.step};
    }

private:
    detail::ramp v_;
    std::uint32_t period_;
    std::uint32_t stride_;
};

/// Pixels of a magnified column: each window of pixels shuffles one window of lit texels.
template <int Bits>
class stretched_column {
public:
    SPANHEAP_INLINE stretched_column(const std::uint8_t* lit, std::uint32_t period, detail::ramp v)
        : rows_(in_top_byte<Bits>(v)), lit_(lit), cursor_(v, period) {}

    SPANHEAP_INLINE bytes next() {
        const detail::ramp v = cursor_.next();
        std::array<std::size_t, windows> first_rows;
        SPANHEAP_UNROLL
        for (int i = 0; i < windows; ++i) {
            first_rows[static_cast<std::size_t>(i)] = v.at(i * window) >> Bits;
        }
        const bytes rows = rows_.next();
        return shuffle(load_windows(lit_, first_rows), rows - shuffle(rows, splat(0)));
    }

private:
    byte_ramp<> rows_;
    const std::uint8_t* lit_;
    column_cursor cursor_;
};

/// Fractions are compared as signed, and so kept less a half.
using signed_halves [[gnu::vector_size(width)]] = std::int16_t;

/// Pixels of a column so near that a whole vector of them shows one window of lit texels. Each pixel is
/// always the same way past the vector's first, so its texel only depends on whether their two fractions
/// carry. The low bits of the first's never change, so 16 bits tell that exactly.
template <int Bits>
class close_column {
public:
    SPANHEAP_INLINE static bool suits(detail::ramp v) {
        constexpr std::uint32_t longest_step = ((window - 1U) << Bits) / width;
        return v.step <= longest_step && in_top_byte<Bits>(v).step * width % 256 == 0;
    }

    SPANHEAP_INLINE close_column(const std::uint8_t* lit, std::uint32_t period, detail::ramp v)
        : lit_(lit), cursor_(v, period) {
        const auto [start, step] = in_top_byte<Bits>(v);
        pixel_words ahead;
        spread<1>(ahead, splat_words(start % 256) + first_cells<1>() * splat_words(step), splat_words(step));
        whole_ = top_bytes(ahead);
        even_limits_ = limits_of(ahead[0], ahead[2]);
        odd_limits_ = limits_of(ahead[1], ahead[3]);
        fraction_ = u16_lanes{} + static_cast<std::uint16_t>(start / 256 + 0x8000);
        stride_ = u16_lanes{} + static_cast<std::uint16_t>(step * width / 256);
    }

    SPANHEAP_INLINE bytes next() {
        const auto fraction = as<signed_halves>(as_bytes(fraction_));
        const bytes carries =
            select_by_top_bit(as_bytes(u16_lanes{} + 0xff), as_bytes(fraction > even_limits_),
                              as_bytes(fraction > odd_limits_));
        fraction_ += stride_;
        return shuffle(load_window(lit_ + (cursor_.next().start >> Bits)), whole_ - carries);
    }

private:
    /// The greatest fractions that do not carry, for the pixels of both by turns.
    SPANHEAP_INLINE static signed_halves limits_of(words first, words second) {
        const bytes fractions =
            select_by_top_bit(as_bytes(u32_lanes{} + 0xffff), as_bytes(unwrapped(first) >> 8),
                              as_bytes(unwrapped(second) << 8));
        return as<signed_halves>(fractions) ^ INT16_MAX;
    }

    bytes whole_;
    signed_halves even_limits_;
    signed_halves odd_limits_;
    u16_lanes fraction_;
    u16_lanes stride_;
    const std::uint8_t* lit_;
    column_cursor cursor_;
};

/// Pixels of a column whose texels fit in a vector, at any scale.
class short_column {
public:
    SPANHEAP_INLINE short_column(bytes lit, int row_mask, detail::ramp rows)
        : rows_(rows), row_mask_(splat(row_mask)), lit_(lit) {}

    SPANHEAP_INLINE bytes next() { return lookup_vector(lit_, rows_.next() & row_mask_); }

private:
    byte_ramp<> rows_;
    bytes row_mask_;
    bytes lit_;
};

/// Pixels of a column at any scale: each is looked up among all the texels, and then lit.
template <class Shader>
class sampled_column {
public:
    static constexpr int tallest = 128;

    SPANHEAP_INLINE sampled_column(texel_column texels, int row_mask, detail::ramp rows, Shader shade)
        : rows_(rows), row_mask_(splat(row_mask)), texels_(texels.data()),
          height_(static_cast<int>(texels.size())), shade_(shade) {}

    SPANHEAP_INLINE bytes next() {
        return shade_vector(shade_, lookup_short(texels_, height_, rows_.next() & row_mask_));
    }

private:
    byte_ramp<> rows_;
    bytes row_mask_;
    const std::uint8_t* texels_;
    int height_;
    Shader shade_;
};

/// Draws the columns of one batch, each by the way that suits it.
template <int Bits, class Shader, room Room>
class column_painter {
public:
    /// Paints `count` pixels, at least one, starting `skipped` rows into the column.
    SPANHEAP_INLINE void paint(std::uint8_t* to, int skipped, int count, const basic_column<Bits>& run,
                               repeat sample, Shader shade) {
        const detail::ramp v{run.v.bits() + run.step.bits() * static_cast<std::uint32_t>(skipped),
                             run.step.bits()};
        if (sample.texels.size() == usual_height && v.step != 0) [[likely]] {
            paint_as_is(to, count, {v.start & ((usual_height << Bits) - 1), v.step},
                        {sample.texels.data(), usual_height}, usual_height - 1, shade);
        } else {
            paint_repeating(to, count, start_of(run, skipped), run.step.raw(), sample.texels, shade);
        }
    }

    SPANHEAP_INLINE void paint(std::uint8_t* to, int skipped, int count, const basic_column<Bits>& run,
                               clamped sample, Shader shade) {
        const std::int64_t first = start_of(run, skipped);
        const std::int64_t last = first + std::int64_t{run.step.raw()} * (count - 1);
        if (holds(sample.texels, first) && holds(sample.texels, last) && sample.texels.size() <= usual_height)
            [[likely]] {
            paint_as_is(to, count, {static_cast<std::uint32_t>(first), run.step.bits()}, sample.texels,
                        unmasked, shade);
        } else {
            paint_clamping(to, count, first, run.step.raw(), sample, shade);
        }
    }

private:
    static constexpr unsigned usual_height = sampled_column<Shader>::tallest;
    /// The `row_mask` for rows that are all inside the texels.
    static constexpr int unmasked = usual_height - 1;
    static constexpr std::uint32_t one = 1U << Bits;
    /// Below this many pixels, lighting a tall column costs more than it saves.
    static constexpr int fewest_pixels = 12;

    SPANHEAP_INLINE static std::int64_t start_of(const basic_column<Bits>& run, int skipped) {
        return run.v.raw() + std::int64_t{run.step.raw()} * skipped;
    }

    SPANHEAP_INLINE static bool holds(texel_column texels, std::int64_t v) {
        return static_cast<std::uint64_t>(v) < detail::period_of<Bits>(texels);
    }

    /// For at most `usual_height` texels, inside which `row_mask` keeps every row. `v` starts inside them.
    SPANHEAP_INLINE void paint_as_is(std::uint8_t* to, int count, detail::ramp v, texel_column texels,
                                     int row_mask, Shader shade) {
        const auto height = static_cast<int>(texels.size());
        // About 1 / step neighbours share the cost of lighting every texel.
        const bool repays_lighting =
            v.step <= one && static_cast<std::uint64_t>(count) << Bits >= texels.size() * v.step * 3 / 4;
        if (height <= width && (count <= 4 * width || !repays_lighting)) {
            pour<Room>(to, count,
                       short_column{shade_vector(shade, load_first(texels.data(), height)), row_mask,
                                    in_top_byte<Bits>(v)});
        } else if (repays_lighting) {
            paint_stretched(to, count, v, texels, shade);
        } else {
            paint_sampled(to, count, v, texels, row_mask, shade);
        }
    }

    SPANHEAP_INLINE static void paint_sampled(std::uint8_t* to, int count, detail::ramp v,
                                              texel_column texels, int row_mask, Shader shade) {
        // With narrow windows, a last vector of so few pixels costs more than they do one by one.
        constexpr int few = window == 16 ? width / 4 : 0;
        const int whole = (count - 1) / width * width;
        const int by_vectors = count - whole <= few ? whole : count;
        for (int i = by_vectors; i < count; ++i) {
            to[i] = shade(texels[v.at(i) >> Bits & static_cast<unsigned>(row_mask)]);
        }
        if (by_vectors > 0) {
            pour<Room>(to, by_vectors, sampled_column<Shader>{texels, row_mask, in_top_byte<Bits>(v), shade});
        }
    }

    SPANHEAP_INLINE void paint_stretched(std::uint8_t* to, int count, detail::ramp v, texel_column texels,
                                         Shader shade) {
        const std::uint8_t* const lit = lit_.of(texels, shade);
        const std::uint32_t period = detail::period_of<Bits>(texels);
        if (close_column<Bits>::suits(v)) {
            pour<Room>(to, count, close_column<Bits>{lit, period, v});
        } else {
            pour<Room>(to, count, stretched_column<Bits>{lit, period, v});
        }
    }

    /// Once the pixels past either end are off, what is left is a wall.
    SPANHEAP_NOINLINE void paint_clamping(std::uint8_t* to, int count, std::int64_t first, std::int32_t step,
                                          clamped sample, Shader shade) {
        for (; count > 0 && !holds(sample.texels, first); --count, first += step) {
            *to++ = shade(sample(first >> Bits));
        }
        for (std::int64_t last = first + std::int64_t{step} * (count - 1);
             count > 0 && !holds(sample.texels, last); last -= step) {
            to[--count] = shade(sample(last >> Bits));
        }
        if (count > 0) {
            paint_repeating(to, count, first, step, sample.texels, shade);
        }
    }

    SPANHEAP_NOINLINE void paint_repeating(std::uint8_t* to, int count, std::int64_t first, std::int32_t step,
                                           texel_column texels, Shader shade) {
        const std::uint32_t period = detail::period_of<Bits>(texels);
        const auto near_first = static_cast<std::int32_t>(first);
        const detail::ramp v{
            detail::wrap_into(near_first == first ? near_first : static_cast<std::int32_t>(first % period),
                              period),
            detail::wrap_into(step, period)};
        const auto height = static_cast<int>(texels.size());
        const bool power_of_two = (height & (height - 1)) == 0;
        if (v.step == 0) {
            pour<Room>(to, count, plain_pixels{shade(texels[v.start >> Bits])});
        } else if (texels.size() <= usual_height &&
                   (power_of_two || holds(texels, v.start + std::int64_t{v.step} * (count - 1)))) {
            paint_as_is(to, count, v, texels, power_of_two ? height - 1 : unmasked, shade);
        } else if (v.step <= one && texels.size() <= lit_texels<Shader>::tallest && count >= fewest_pixels) {
            paint_stretched(to, count, v, texels, shade);
        } else {
            using number = basic_fixed<Bits>;
            const basic_column<Bits> rest{0, 0, count, number::wrap(v.start), number::wrap(v.step)};
            detail::scalar_column(column_major_surface{to, 1, count, count, isa::scalar}, rest,
                                  repeat{texels}, shade, opaque{});
        }
    }

    lit_texels<Shader> lit_;
};

/// Copies the first pixel of each cell in a column to the others.
template <room Room>
SPANHEAP_INLINE void widen_column(std::uint8_t* first, std::ptrdiff_t pitch, int cell_width, int count) {
    for (int i = 1; i < cell_width; ++i) {
        if constexpr (Room == room::padded) {
            pour<Room>(first + i * pitch, count, copied_pixels{first});
        } else {
            std::memcpy(first + i * pitch, first, static_cast<std::size_t>(count));
        }
    }
}

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool column_batch(target, const linear_surface<layout::column_major, std::uint8_t, PixelWidth>& screen,
                  std::span<const stroke<basic_column<Bits>, Sampler, Shader>> strokes) {
    column_painter<Bits, Shader, room::exact> painter;
    for (const auto& [run, sample, shade] : strokes) {
        if (run.top < run.bottom) {
            const int count = run.bottom - run.top;
            std::uint8_t* const first = &screen.at(run.x * PixelWidth, run.top);
            painter.paint(first, 0, count, run, sample, shade);
            widen_column<room::exact>(first, screen.pitch, screen.pixels_in_cell(run.x), count);
        }
    }
    return true;
}
