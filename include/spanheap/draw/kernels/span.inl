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
        const std::uint8_t* const source = transposed ? texels_.data() : texels.data();
        const int source_pitch = transposed ? pitch : flat_side;
        for (int row = 0; row < flat_side + window; ++row) {
            SPANHEAP_UNROLL
            for (int x = 0; x < pitch; x += width) {
                store(texels_.data() + row * pitch + x,
                      load(source + row % flat_side * source_pitch + x % flat_side));
            }
        }
    }

    [[nodiscard]] SPANHEAP_INLINE const std::uint8_t* data() const { return texels_.data(); }

private:
    alignas(64) std::array<std::uint8_t, std::size_t{pitch} * (flat_side + window)> texels_;
};

SPANHEAP_INLINE std::uint32_t speed_of(detail::ramp axis) {
    return std::min(axis.step, 0U - axis.step);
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
        return window_is_row || std::max(axis::reach_of(path.u), axis::reach_of(path.v)) <= window;
    }

    SPANHEAP_INLINE windowed_span(const staged_flat& flat, detail::flat_path path, Shader shade)
        : u_(path.u), v_(path.v), texels_(flat.data()), rows_(std::min(axis::reach_of(path.v), flat_side)),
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

/// Draws spans that all have the same flat.
template <int PixelWidth, int Bits, class Sampler, class Shader>
void spans_of_flat(const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                   std::span<const stroke<basic_span<Bits>, Sampler, Shader>> strokes) {
    using source = windowed_span<PixelWidth, Shader>;
    constexpr int fewest_cells = 10;

    // All the spans of a frame run the same way, so the first speaks for the others.
    const detail::flat_path first = detail::path_of(strokes[0].shape, strokes[0].sample);
    const bool transposed = speed_of(first.v) > speed_of(first.u);
    staged_flat flat;
    flat.stage(strokes[0].sample.texels, transposed);

    for (const auto& [run, sample, shade] : strokes) {
        detail::flat_path path = detail::path_of(run, sample);
        if (transposed) {
            std::swap(path.u, path.v);
        }
        if (run.left < run.right && run.right - run.left >= fewest_cells && source::suits(path)) {
            const int left = run.left * PixelWidth;
            pour<room::exact>(&screen.at(left, run.y), std::min(run.right * PixelWidth, screen.width) - left,
                              source{flat, path, shade});
        } else {
            detail::scalar_span(screen, run, sample, shade, opaque{});
        }
    }
}

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool span_batch(target, const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                std::span<const stroke<basic_span<Bits>, Sampler, Shader>> strokes) {
    // Staging a flat costs about as much as drawing this many cells saves.
    constexpr std::int64_t fewest_cells = 400;
    while (!strokes.empty()) {
        std::size_t count = 0;
        std::int64_t cells = 0;
        for (;
             count < strokes.size() && strokes[count].sample.texels.data() == strokes[0].sample.texels.data();
             ++count) {
            cells += std::int64_t{strokes[count].shape.right} - strokes[count].shape.left;
        }
        if (cells >= fewest_cells) {
            spans_of_flat(screen, strokes.first(count));
        } else {
            detail::scalar_spans(screen, strokes.first(count), opaque{});
        }
        strokes = strokes.subspan(count);
    }
    return true;
}
