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
    void light(texel_column texels, Shader shade) {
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

/// Pixels of a magnified column: each window of pixels shuffles one window of lit texels.
template <int Bits>
class stretched_column {
public:
    SPANHEAP_INLINE stretched_column(const std::uint8_t* lit, std::uint32_t period, detail::ramp v)
        : rows_({v.start << (24 - Bits), v.step << (24 - Bits)}), lit_(lit), v_(v), period_(period),
          stride_(v.step * width < period ? v.step * width : v.step * width % period) {}

    SPANHEAP_INLINE bytes next() {
        std::array<std::size_t, windows> first_rows;
        SPANHEAP_UNROLL
        for (int i = 0; i < windows; ++i) {
            first_rows[static_cast<std::size_t>(i)] = v_.at(i * window) >> Bits;
        }
        v_.start += stride_;
        v_.start = min_of(v_.start, v_.start - period_);
        const bytes rows = rows_.next();
        return shuffle(load_windows(lit_, first_rows), rows - shuffle(rows, splat(0)));
    }

private:
    byte_ramp<> rows_;
    const std::uint8_t* lit_;
    detail::ramp v_;
    std::uint32_t period_;
    std::uint32_t stride_;
};

/// Pixels of a column at any scale: each is looked up among all the texels, and then lit.
template <int Bits, class Shader>
class sampled_column {
public:
    SPANHEAP_INLINE sampled_column(texel_column texels, int row_mask, detail::ramp v, Shader shade)
        : rows_({v.start << (24 - Bits), v.step << (24 - Bits)}), row_mask_(splat(row_mask)), texels_(texels),
          shade_(shade) {}

    SPANHEAP_INLINE bytes next() {
        return shade_vector(
            shade_, lookup_short(texels_.data(), static_cast<int>(texels_.size()), rows_.next() & row_mask_));
    }

private:
    byte_ramp<> rows_;
    bytes row_mask_;
    texel_column texels_;
    Shader shade_;
};

/// Draws the columns of one batch, each by the way that suits it.
template <int Bits, class Shader, room Room>
class column_painter {
public:
    using number = basic_fixed<Bits>;

    /// Paints `count` pixels, at least one, starting `skipped` rows into the column.
    SPANHEAP_INLINE void paint(std::uint8_t* to, int skipped, int count, const basic_column<Bits>& run,
                               repeat sample, Shader shade) {
        const std::uint32_t period = detail::period_of<Bits>(sample.texels);
        const std::int64_t v = start_of(run, skipped);
        const auto near_v = static_cast<std::int32_t>(skipped == 0 ? v : v % period);
        paint_repeating(to, count,
                        {detail::wrap_into(near_v, period), detail::wrap_into(run.step.raw(), period)},
                        sample.texels, shade);
    }

    SPANHEAP_INLINE void paint(std::uint8_t* to, int skipped, int count, const basic_column<Bits>& run,
                               clamped sample, Shader shade) {
        // Once the pixels past either end are off, what is left is a wall.
        const std::uint32_t period = detail::period_of<Bits>(sample.texels);
        const std::int64_t step = run.step.raw();
        std::int64_t first = start_of(run, skipped);
        for (; count > 0 && static_cast<std::uint64_t>(first) >= period; --count, first += step) {
            *to++ = shade(sample(first >> Bits));
        }
        for (std::int64_t last = first + (count - 1) * step;
             count > 0 && static_cast<std::uint64_t>(last) >= period; last -= step) {
            to[--count] = shade(sample(last >> Bits));
        }
        if (count > 0) {
            paint_repeating(to, count,
                            {static_cast<std::uint32_t>(first), detail::wrap_into(run.step.raw(), period)},
                            sample.texels, shade);
        }
    }

private:
    /// Below this many pixels, setting up vectors costs more than it saves.
    static constexpr int fewest_pixels = 12;

    SPANHEAP_INLINE static std::int64_t start_of(const basic_column<Bits>& run, int skipped) {
        return run.v.raw() + std::int64_t{run.step.raw()} * skipped;
    }

    /// The start and the step of `v` are within the texels.
    SPANHEAP_INLINE void paint_repeating(std::uint8_t* to, int count, detail::ramp v, texel_column texels,
                                         Shader shade) {
        const std::uint32_t period = detail::period_of<Bits>(texels);
        const auto height = static_cast<int>(texels.size());
        const auto pixels = static_cast<std::uint64_t>(count);
        if (v.step == 0) [[unlikely]] {
            pour<Room>(to, count, plain_pixels{shade(texels[v.start >> Bits])});
            return;
        }
        if (count >= fewest_pixels) {
            const bool power_of_two = (height & (height - 1)) == 0;
            const bool can_sample = height >= shortest_table && height <= 128 &&
                                    (power_of_two || v.start + (pixels - 1) * v.step < period);
            const bool can_stretch = v.step <= 1U << Bits && texels.size() <= lit_texels<Shader>::tallest;
            // About 1 / step neighbours share the cost of lighting every texel.
            if (can_stretch && (!can_sample || pixels << Bits >= texels.size() * v.step)) {
                pour<Room>(to, count, stretched_column<Bits>{lit_.of(texels, shade), period, v});
                return;
            }
            if (can_sample) {
                pour<Room>(to, count,
                           sampled_column<Bits, Shader>{texels, power_of_two ? height - 1 : 0xff, v, shade});
                return;
            }
        }
        const basic_column<Bits> rest{0, 0, count, number::wrap(v.start), number::wrap(v.step)};
        detail::scalar_column(column_major_surface{to, 1, count, count, isa::scalar}, rest, repeat{texels},
                              shade, opaque{});
    }

    lit_texels<Shader> lit_;
};

/// Copies the first pixel of each cell in a column to the others.
SPANHEAP_INLINE void widen_column(std::uint8_t* first, std::ptrdiff_t pitch, int cell_width, int count) {
    for (int i = 1; i < cell_width; ++i) {
        std::memcpy(first + i * pitch, first, static_cast<std::size_t>(count));
    }
}

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool column_batch(target, const linear_surface<layout::column_major, std::uint8_t, PixelWidth>& screen,
                  std::span<const stroke<basic_column<Bits>, Sampler, Shader>> strokes) {
    column_painter<Bits, Shader, room::exact> painter;
    for (const auto& [run, sample, shade] : strokes) {
        if (const int count = run.bottom - run.top; run.top < run.bottom) {
            std::uint8_t* const first = &screen.at(run.x * PixelWidth, run.top);
            painter.paint(first, 0, count, run, sample, shade);
            widen_column(first, screen.pitch, screen.pixels_in_cell(run.x), count);
        }
    }
    return true;
}
