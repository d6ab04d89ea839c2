// The first half of a line: its colours. Under magnification, each texel that the line crosses is fetched and
// shaded once, into a ribbon, which shuffles then stretch over the cells.

/// Shaded texels, and for a keyed shader the same texels unshaded.
template <class Pixel, class Shader>
struct shaded_line {
    static constexpr bool has_texels = detail::is_keyed<Shader>;

    line_buffer<Pixel> colours;
    line_buffer<Pixel> texels;

    SPANHEAP_INLINE void set(std::ptrdiff_t i, auto texel, Shader shade) {
        if constexpr (has_texels) {
            texels.items[i] = texel;
        }
        if constexpr (is_tinted) {
            colours.items[i] = texel;
        } else {
            colours.items[i] = detail::without_key(shade)(texel);
        }
    }

    /// After `set`: the shading that is cheaper by the vector.
    SPANHEAP_INLINE void finish(int count, Shader shade) {
        if constexpr (is_tinted) {
            for (Pixel* next = colours.items; next < colours.items + count; next += lanes_of<Pixel>) {
                store(next, shade_vector(detail::without_key(shade), load_any(next)));
            }
        }
    }

    /// Takes the texels that `indices` name. Those must be valid up to the end of their last vector.
    void fetch(const auto* source, const std::uint32_t* indices, int count, Shader shade) {
        for (std::ptrdiff_t i = 0; i < count; i += lanes_of<std::uint32_t>) {
            SPANHEAP_UNROLL
            for (std::ptrdiff_t k = 0; k < lanes_of<std::uint32_t>; k += 2) {
                std::uint64_t two;
                __builtin_memcpy(&two, indices + i + k, sizeof two);
                set(i + k, source[two & UINT32_MAX], shade);
                set(i + k + 1, source[two >> 32], shade);
            }
        }
        finish(count, shade);
    }

private:
    static constexpr bool is_tinted = detail::one_of<Shader, tinted, keyed<tinted>>;
};

/// A line's way along its ribbon: it moves one place on whenever either coordinate passes a whole number.
/// They start below 1, and have `places` binary places.
struct ribbon_path {
    static constexpr int places = 26;
    static constexpr std::uint32_t one = 1U << places;
    /// Up to this sum of steps, a window of cells needs no more than a window of the ribbon.
    static constexpr std::uint32_t fastest = one / 3 * 2;

    detail::ramp u;
    detail::ramp v;

    [[nodiscard]] SPANHEAP_INLINE int place_of(int cell) const {
        const auto steps = static_cast<std::uint64_t>(cell);
        return static_cast<int>(((u.start + steps * u.step) >> places) +
                                ((v.start + steps * v.step) >> places));
    }
};

/// The place in the ribbon of every `Stride`th cell.
template <int Stride>
class ribbon_cursor {
public:
    SPANHEAP_INLINE explicit ribbon_cursor(ribbon_path path)
        : u_(path.u.start), v_(path.v.start), du_(std::uint64_t{path.u.step} * Stride),
          dv_(std::uint64_t{path.v.step} * Stride) {}

    SPANHEAP_INLINE std::size_t next() {
        const std::size_t place = (u_ >> ribbon_path::places) + (v_ >> ribbon_path::places);
        u_ += du_;
        v_ += dv_;
        return place;
    }

private:
    std::uint64_t u_;
    std::uint64_t v_;
    std::uint64_t du_;
    std::uint64_t dv_;
};

template <class Shader>
SPANHEAP_INLINE void stretch(const shaded_line<std::uint8_t, Shader>& ribbon, ribbon_path path, int count,
                             shaded_line<std::uint8_t, Shader>& line) {
    ribbon_cursor<window> cursor{path};
    byte_ramp<> u{path.u};
    byte_ramp<> v{path.v};
    for (int i = 0; i < count; i += width) {
        std::array<std::size_t, windows> firsts;
        SPANHEAP_UNROLL
        for (std::size_t& first : firsts) {
            first = cursor.next();
        }
        const bytes places = (u.next() & splat(0xfc)) + (v.next() & splat(0xfc));
        const bytes offsets = shift_right<2>(places - shuffle(places, splat(0)));
        store(line.colours.items + i, shuffle(load_windows(ribbon.colours.items, firsts), offsets));
        if constexpr (detail::is_keyed<Shader>) {
            store(line.texels.items + i, shuffle(load_windows(ribbon.texels.items, firsts), offsets));
        }
    }
}

template <class Shader>
SPANHEAP_INLINE void stretch(const shaded_line<std::uint32_t, Shader>& ribbon, ribbon_path path, int count,
                             shaded_line<std::uint32_t, Shader>& line) {
    constexpr int lanes = lanes_of<std::uint32_t>;
    ribbon_cursor<lanes> cursor{path};
    u32_lanes u = u32_indices() * path.u.step + path.u.start;
    u32_lanes v = u32_indices() * path.v.step + path.v.start;
    for (int i = 0; i < count; i += lanes, u += path.u.step * lanes, v += path.v.step * lanes) {
        const std::size_t first = cursor.next();
        const u32_lanes places = (u >> ribbon_path::places) + (v >> ribbon_path::places);
        const bytes offsets = as_bytes(places - places[0]);
        store(line.colours.items + i, shuffle_words(load_any(ribbon.colours.items + first), offsets));
        if constexpr (detail::is_keyed<Shader>) {
            store(line.texels.items + i, shuffle_words(load_any(ribbon.texels.items + first), offsets));
        }
    }
}

// Each source has `colour(line, shape, sampler, shader, skipped, count)`, which fills the line with `count`
// cells of a stroke, after the first `skipped`.

/// Columns of palette indices are the opaque kernels' work.
template <int Bits, class Shader>
class paletted_column_source {
public:
    SPANHEAP_INLINE void colour(shaded_line<std::uint8_t, Shader>& line, const basic_column<Bits>& run,
                                auto sample, Shader shade, int skipped, int count) {
        colours_.paint(line.colours.items, skipped, count, run, sample, detail::without_key(shade));
        if constexpr (detail::is_keyed<Shader>) {
            texels_.paint(line.texels.items, skipped, count, run, sample, unlit{});
        }
    }

private:
    column_painter<Bits, detail::unkeyed<Shader>, room::padded> colours_;
    column_painter<Bits, unlit, room::padded> texels_;
};

template <int Bits, class Shader>
class rgba_column_source {
    using line_type = shaded_line<std::uint32_t, Shader>;

public:
    SPANHEAP_INLINE void colour(line_type& line, const basic_column<Bits>& whole, auto sample, Shader shade,
                                int skipped, int count) {
        const basic_column<Bits> run{0, 0, count, start_of(whole, sample, skipped), whole.step};
        if (run.step.bits() > 1U << Bits) {
            walk(line, run, sample, shade);
            return;
        }
        constexpr int shift = ribbon_path::places - Bits;
        const ribbon_path path{{run.v.bits() << shift & (ribbon_path::one - 1), run.step.bits() << shift},
                               {0, 0}};
        const int rows = path.place_of(count - 1) + 1;
        const auto first = static_cast<std::size_t>(run.v.floor());
        if (first < sample.texels.size() && first + static_cast<std::size_t>(rows) <= sample.texels.size()) {
            const auto* const texels = sample.texels.data() + first;
            SPANHEAP_UNROLL_BY(4)
            for (int i = 0; i < rows; ++i) {
                ribbon_.set(i, texels[i], shade);
            }
            ribbon_.finish(rows, shade);
        } else {
            walk(ribbon_, {0, 0, rows, run.v, number::from_int(1)}, sample, shade);
        }
        stretch(ribbon_, path, count, line);
    }

private:
    using number = basic_fixed<Bits>;

    /// A coordinate that shows the same texels as the column's does after `skipped` cells.
    template <class Texel>
    SPANHEAP_INLINE static number start_of(const basic_column<Bits>& run, basic_repeat<Texel> sample,
                                           int skipped) {
        const std::uint32_t period = detail::period_of<Bits>(sample.texels);
        const std::int64_t v = run.v.raw() + std::int64_t{run.step.raw()} * skipped;
        const auto near_v = static_cast<std::int32_t>(v == static_cast<std::int32_t>(v) ? v : v % period);
        return number::wrap(detail::wrap_into(near_v, period));
    }

    template <class Texel>
    SPANHEAP_INLINE static number start_of(const basic_column<Bits>& run, basic_clamped<Texel> /*sample*/,
                                           int skipped) {
        const std::int64_t v = run.v.raw() + std::int64_t{run.step.raw()} * skipped;
        return number::wrap(max_of(min_of(v, std::int64_t{INT32_MAX}), std::int64_t{INT32_MIN}));
    }

    static void walk(line_type& line, const basic_column<Bits>& run, auto sample, Shader shade) {
        detail::walk_texels(run, sample, [&line, shade, count = run.bottom](auto next_texel) {
            for (int i = 0; i < count; ++i) {
                line.set(i, next_texel(), shade);
            }
        });
        line.finish(run.bottom, shade);
    }

    line_type ribbon_;
};
