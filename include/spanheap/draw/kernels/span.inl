// Spans without a gather. A window of pixels crosses only a few rows of the flat, so it shuffles each of
// those rows and keeps the pixels that lie in it.

/// Whether one window holds a whole row of a flat. Then no span is too fast for it.
inline constexpr bool window_is_row = window == flat_side;

/// A copy of a flat that repeats past its right and bottom edges, so that a window may start at any texel.
class staged_flat {
public:
    static constexpr int pitch = window_is_row ? flat_side : flat_side + width;

    /// Spans that run more down the flat than across it cross fewer rows of its transpose.
    void stage(flat_texels texels, bool transposed) {
        if (transposed) {
            transpose_bytes(target{}, texels.data(), flat_side, texels_.data(), pitch, flat_side, flat_side);
        }
        fill(transposed ? texels_.data() : texels.data(), transposed ? pitch : flat_side, unlit{});
    }

    void light(const staged_flat& dark, auto shade) { fill(dark.data(), pitch, shade); }

    [[nodiscard]] SPANHEAP_INLINE const std::uint8_t* data() const { return texels_.data(); }

private:
    SPANHEAP_INLINE void fill(const std::uint8_t* source, std::ptrdiff_t source_pitch, auto shade) {
        for (int row = 0; row < flat_side; ++row) {
            SPANHEAP_UNROLL
            for (int x = 0; x < flat_side; x += width) {
                const bytes texels = shade_vector(shade, load(source + row * source_pitch + x));
                store(texels_.data() + row * pitch + x, texels);
                if (x + flat_side < pitch) {
                    store(texels_.data() + row * pitch + x + flat_side, texels);
                }
            }
        }
        std::memcpy(texels_.data() + flat_side * pitch, texels_.data(), std::size_t{window} * pitch);
    }

    alignas(64) std::array<std::uint8_t, std::size_t{pitch} * (flat_side + window)> texels_;
};

SPANHEAP_INLINE std::uint32_t speed_of(detail::ramp axis) {
    return min_of(axis.step, 0U - axis.step);
}

/// One coordinate of a span, as the lowest texel that each window of pixels needs and the pixels' offsets
/// from it.
template <int PixelWidth>
class flat_axis {
public:
    /// The most texels that one window of pixels can cross on this axis.
    SPANHEAP_INLINE static int reach_of(detail::ramp axis) {
        constexpr std::uint64_t texel = std::uint64_t{1} << detail::flat_fraction_bits;
        return static_cast<int>((std::uint64_t{speed_of(axis)} * (cells - 1) + texel - 1) / texel) + 1;
    }

    SPANHEAP_INLINE explicit flat_axis(detail::ramp axis)
        : texels_(axis), lowest_pixel_(splat(falls(axis) ? window - 1 : 0)),
          lowest_{axis.at(falls(axis) ? cells - 1 : 0), axis.step * cells} {}

    /// The lowest texel of the next window.
    SPANHEAP_INLINE std::size_t next_lowest() {
        const std::uint32_t lowest = lowest_.start >> detail::flat_fraction_bits;
        lowest_.start += lowest_.step;
        return lowest;
    }

    SPANHEAP_INLINE bytes next_texels() { return shift_right<2>(texels_.next()); }

    SPANHEAP_INLINE bytes next_offsets() {
        const bytes texels = texels_.next();
        return shift_right<2>(texels - (shuffle(texels, lowest_pixel_) & splat(0xfc)));
    }

private:
    static constexpr int cells = window / PixelWidth;

    SPANHEAP_INLINE static bool falls(detail::ramp axis) { return static_cast<std::int32_t>(axis.step) < 0; }

    byte_ramp<PixelWidth> texels_;
    bytes lowest_pixel_;
    detail::ramp lowest_;
};

template <int PixelWidth, class Shader>
class windowed_span {
public:
    using axis = flat_axis<PixelWidth>;

    SPANHEAP_INLINE static bool suits(detail::flat_path path) {
        return window_is_row || max_of(axis::reach_of(path.u), axis::reach_of(path.v)) <= window;
    }

    SPANHEAP_INLINE windowed_span(const staged_flat& flat, detail::flat_path path, Shader shade)
        : u_(path.u), v_(path.v), texels_(flat.data()), rows_(min_of(axis::reach_of(path.v), flat_side)),
          shade_(shade) {}

    SPANHEAP_INLINE bytes next() {
        std::array<std::size_t, windows> corners;
        SPANHEAP_UNROLL
        for (std::size_t& corner : corners) {
            corner = v_.next_lowest() * staged_flat::pitch + (window_is_row ? 0 : u_.next_lowest());
        }
        const bytes x = window_is_row ? u_.next_texels() : u_.next_offsets();
        bytes rows_left = v_.next_offsets();

        // Each row replaces the pixels that have not yet found theirs.
        const std::uint8_t* row = texels_;
        bytes texels = shuffle(load_windows(row, corners), x);
        for (int i = 1; i < rows_; ++i) {
            row += staged_flat::pitch;
            rows_left = rows_left - splat(1);
            texels = select_by_top_bit(rows_left, texels, shuffle(load_windows(row, corners), x));
        }
        return shade_vector(shade_, texels);
    }

private:
    axis u_;
    axis v_;
    const std::uint8_t* texels_;
    int rows_;
    Shader shade_;
};

/// Draws the spans of a batch, in runs that share a flat.
template <int PixelWidth, int Bits, class Sampler, class Shader>
class span_painter {
public:
    using surface_type = linear_surface<layout::row_major, std::uint8_t, PixelWidth>;
    using stroke_type = stroke<basic_span<Bits>, Sampler, Shader>;
    using strokes = std::span<const stroke_type>;

    SPANHEAP_INLINE explicit span_painter(const surface_type& screen) : screen_(screen) {}

    void paint(strokes rest) {
        // Staging a flat costs about as much as drawing this many cells saves.
        constexpr std::int64_t fewest_cells = 600;
        while (!rest.empty()) {
            const auto [run, cells] =
                take_run(rest, [](const stroke_type& call) { return call.sample.texels.data(); });
            if (cells >= fewest_cells) {
                paint_flat(run);
            } else {
                detail::scalar_spans(screen_, run, opaque{});
            }
        }
    }

private:
    struct counted_run {
        strokes run;
        std::int64_t cells;
    };

    /// Takes off the strokes at the front that have the same key.
    SPANHEAP_INLINE static counted_run take_run(strokes& rest, auto key_of) {
        std::size_t count = 0;
        std::int64_t cells = 0;
        for (; count < rest.size() && key_of(rest[count]) == key_of(rest[0]); ++count) {
            cells += std::int64_t{rest[count].shape.right} - rest[count].shape.left;
        }
        return {std::exchange(rest, rest.subspan(count)).first(count), cells};
    }

    void paint_flat(strokes rest) {
        // All the spans of a frame run the same way, so the first speaks for the others.
        const detail::flat_path first = detail::path_of(rest[0].shape, rest[0].sample);
        transposed_ = speed_of(first.v) > speed_of(first.u);
        flat_.stage(rest[0].sample.texels, transposed_);

        // Past this many pixels of one shade, it is cheaper to light the flat than the pixels.
        constexpr std::int64_t most_pixels = 4000;
        std::optional<Shader> lit_with;
        while (!rest.empty()) {
            const auto [run, cells] = take_run(rest, [](const stroke_type& call) { return call.shade; });
            if (cells * PixelWidth > most_pixels && lit_with != run[0].shade) {
                lit_with = run[0].shade;
                lit_flat_.light(flat_, run[0].shade);
            }
            if (lit_with == run[0].shade) {
                paint_run(run, lit_flat_, unlit{});
            } else {
                paint_run(run, flat_, run[0].shade);
            }
        }
    }

    template <class Shading>
    void paint_run(strokes run, const staged_flat& flat, Shading shading) const {
        using source = windowed_span<PixelWidth, Shading>;
        constexpr int fewest_cells = 24;
        const surface_type screen = screen_;
        for (const auto& [shape, sample, shade] : run) {
            detail::flat_path path = detail::path_of(shape, sample);
            if (transposed_) {
                std::swap(path.u, path.v);
            }
            if (std::int64_t{shape.right} - shape.left < fewest_cells || !source::suits(path)) {
                detail::scalar_span(screen, shape, sample, shade, opaque{});
                continue;
            }
            std::uint8_t* const first = &screen.at(shape.left * PixelWidth, shape.y);
            const int pixels = min_of(shape.right * PixelWidth, screen.width) - shape.left * PixelWidth;
            if ((path.u.step | path.v.step) == 0) [[unlikely]] {
                pour<room::exact>(first, pixels, plain_pixels{shade(detail::texels_along(shape, sample)(0))});
            } else {
                pour<room::exact>(first, pixels, source{flat, path, shading});
            }
        }
    }

    surface_type screen_;
    bool transposed_ = false;

    staged_flat flat_;
    staged_flat lit_flat_;
};

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool span_batch(target, const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                std::span<const stroke<basic_span<Bits>, Sampler, Shader>> strokes) {
    span_painter<PixelWidth, Bits, Sampler, Shader>{screen}.paint(strokes);
    return true;
}
