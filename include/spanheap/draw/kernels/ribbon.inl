// The first half of a line: its colours. Under magnification, each texel that the line crosses is fetched and
// shaded once, into a ribbon, which shuffles then stretch over the cells.

/// Where the last vector of a line starts, if it overlaps the one before in place of running past the end.
template <class Item>
SPANHEAP_INLINE int last_vector(int count) {
    return max_of(count - lanes_of<Item>, 0);
}

/// Where the colours of a line go, and for a keyed shader its texels too. 32-bit colours are written for no
/// more than the line's cells or one vector, so they may go straight to a surface. All else needs a
/// `line_buffer`.
template <class Pixel, class Shader>
struct shaded_line {
    Pixel* colours;
    Pixel* texels;

    /// Call `finish` after the last.
    SPANHEAP_INLINE void set(std::ptrdiff_t i, auto texel, [[maybe_unused]] Shader shade) const {
        if constexpr (shades_later) {
            texels[i] = texel;
        } else {
            colours[i] = shade(texel);
        }
    }

    SPANHEAP_INLINE void finish([[maybe_unused]] int count, [[maybe_unused]] Shader shade) const {
        if constexpr (shades_vectors) {
            const int last = sizeof(Pixel) == 1 ? count : last_vector<Pixel>(count);
            for (int next = 0; next < count; next += lanes_of<Pixel>) {
                const int i = min_of(next, last);
                store(colours + i, shade_vector(detail::without_key(shade), load_any(texels + i)));
            }
        } else if constexpr (shades_later) {
            SPANHEAP_UNROLL_BY(4)
            for (int i = 0; i < count; ++i) {
                colours[i] = shade.shade(static_cast<std::uint8_t>(texels[i]));
            }
        }
    }

private:
    // One loop that stored both a texel and its colour would be slower than two.
    static constexpr bool shades_vectors =
        sizeof(Pixel) == 1 || detail::one_of<Shader, tinted, keyed<tinted>, keyed<unlit>>;
    static constexpr bool shades_later = shades_vectors || detail::is_keyed<Shader>;
};

template <class Pixel, class Shader>
struct line_storage {
    line_buffer<Pixel> colours;
    line_buffer<Pixel> texels;

    [[nodiscard]] SPANHEAP_INLINE shaded_line<Pixel, Shader> view() { return {colours.items, texels.items}; }
};

/// Shades the texels that `indices` name, of which at least a vector are valid.
template <class Pixel, class Shader>
void fetch(shaded_line<Pixel, Shader> line, const auto* source, const std::uint32_t* indices, int count,
           Shader shade) {
    if constexpr (sizeof(Pixel) == 1) {
        look_up(line.texels, indices, count, source);
    } else {
        constexpr int lanes = lanes_of<std::uint32_t>;
        const std::ptrdiff_t last = last_vector<std::uint32_t>(count);
        for (std::ptrdiff_t next = 0; next < count; next += lanes) {
            const std::ptrdiff_t i = min_of(next, last);
            SPANHEAP_UNROLL
            for (std::ptrdiff_t k = 0; k < lanes; k += 2) {
                std::uint64_t two;
                __builtin_memcpy(&two, indices + i + k, sizeof two);
                line.set(i + k, source[two & UINT32_MAX], shade);
                line.set(i + k + 1, source[two >> 32], shade);
            }
        }
    }
    line.finish(count, shade);
}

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

/// Fills one vector of the line from cell `i` on, by `offsets` from the `firsts` of its windows.
template <class Shader>
SPANHEAP_INLINE void spread(shaded_line<std::uint8_t, Shader> ribbon,
                            const std::array<std::size_t, windows>& firsts, bytes offsets,
                            shaded_line<std::uint8_t, Shader> line, int i) {
    store(line.colours + i, shuffle(load_windows(ribbon.colours, firsts), offsets));
    if constexpr (detail::is_keyed<Shader>) {
        store(line.texels + i, shuffle(load_windows(ribbon.texels, firsts), offsets));
    }
}

template <class Shader>
SPANHEAP_INLINE void spread(shaded_line<std::uint32_t, Shader> ribbon, std::size_t first, u32_lanes places,
                            shaded_line<std::uint32_t, Shader> line, int i) {
    const bytes offsets = as_bytes(places - places[0]);
    store(line.colours + i, shuffle_words(load_any(ribbon.colours + first), offsets));
    if constexpr (detail::is_keyed<Shader>) {
        store(line.texels + i, shuffle_words(load_any(ribbon.texels + first), offsets));
    }
}

template <class Shader>
SPANHEAP_INLINE void stretch(shaded_line<std::uint8_t, Shader> ribbon, ribbon_path path, int count,
                             shaded_line<std::uint8_t, Shader> line) {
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
        spread(ribbon, firsts, shift_right<2>(places - shuffle(places, splat(0))), line, i);
    }
}

template <class Shader>
SPANHEAP_INLINE void stretch(shaded_line<std::uint32_t, Shader> ribbon, ribbon_path path, int count,
                             shaded_line<std::uint32_t, Shader> line) {
    constexpr int lanes = lanes_of<std::uint32_t>;
    constexpr std::uint32_t whole = ~(ribbon_path::one - 1);
    const int last = last_vector<std::uint32_t>(count);
    ribbon_cursor<lanes> cursor{path};
    const u32_lanes u_steps = u32_indices() * path.u.step;
    const u32_lanes v_steps = u32_indices() * path.v.step;
    u32_lanes u = u_steps + path.u.start;
    u32_lanes v = v_steps + path.v.start;
    for (int i = 0; i < last; i += lanes, u += path.u.step * lanes, v += path.v.step * lanes) {
        spread(ribbon, cursor.next(), (u + (v & whole)) >> ribbon_path::places, line, i);
    }
    spread(ribbon, static_cast<std::size_t>(path.place_of(last)),
           (u_steps + path.u.at(last) + ((v_steps + path.v.at(last)) & whole)) >> ribbon_path::places, line,
           last);
}

// Each source has `colour(line, shape, sampler, shader, skipped, count)`, which fills the line with `count`
// cells of a stroke, after the first `skipped`.

/// Columns of palette indices are the opaque kernels' work.
template <int Bits, class Shader>
class paletted_column_source {
public:
    SPANHEAP_INLINE void colour(shaded_line<std::uint8_t, Shader> line, const basic_column<Bits>& run,
                                auto sample, Shader shade, int skipped, int count) {
        colours_.paint(line.colours, skipped, count, run, sample, detail::without_key(shade));
        if constexpr (detail::is_keyed<Shader>) {
            texels_.paint(line.texels, skipped, count, run, sample, unlit{});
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
    SPANHEAP_INLINE void colour(line_type line, const basic_column<Bits>& whole, auto sample, Shader shade,
                                int skipped, int count) {
        const basic_column<Bits> run{0, 0, count, start_of(whole, sample, skipped), whole.step};
        if (run.step.bits() > 1U << Bits) {
            walk(line, run, sample, shade);
            return;
        }
        constexpr int shift = ribbon_path::places - Bits;
        const ribbon_path path{{run.v.bits() << shift & (ribbon_path::one - 1), run.step.bits() << shift},
                               {0, 0}};
        const line_type ribbon = ribbon_.view();
        const int rows = path.place_of(count - 1) + 1;
        const auto first = static_cast<std::size_t>(run.v.floor());
        if (first < sample.texels.size() && first + static_cast<std::size_t>(rows) <= sample.texels.size()) {
            const auto* const texels = sample.texels.data() + first;
            SPANHEAP_UNROLL_BY(4)
            for (int i = 0; i < rows; ++i) {
                ribbon.set(i, texels[i], shade);
            }
            ribbon.finish(rows, shade);
        } else {
            walk(ribbon, {0, 0, rows, run.v, number::from_int(1)}, sample, shade);
        }
        stretch(ribbon, path, count, line);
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

    static void walk(line_type line, const basic_column<Bits>& run, auto sample, Shader shade) {
        detail::walk_texels(run, sample, [line, shade, count = run.bottom](auto next_texel) {
            for (int i = 0; i < count; ++i) {
                line.set(i, next_texel(), shade);
            }
        });
        line.finish(run.bottom, shade);
    }

    line_storage<std::uint32_t, Shader> ribbon_;
};
