// Spans without a gather. A window of pixels crosses only a few rows of the flat, so it shuffles each of
// those rows and keeps the pixels that lie in it.

SPANHEAP_INLINE std::uint32_t speed_of(detail::ramp axis) {
    return min_of(axis.step, 0U - axis.step);
}

/// One coordinate of a span, as the lowest texel that each window of pixels needs and the pixels' offsets
/// from it. Each pixel is always the same way past its window's lowest, so its offset only depends on whether
/// their two fractions carry.
template <int PixelWidth>
class flat_axis {
public:
    /// Whether a window of pixels stays within a window of texels.
    SPANHEAP_INLINE static bool suits(detail::ramp axis) {
        return speed_of(axis) < std::uint32_t{PixelWidth} << detail::flat_fraction_bits;
    }

    /// The most texels that one window of pixels can cross on this axis.
    SPANHEAP_INLINE static int reach_of(detail::ramp axis) {
        return static_cast<int>(speed_of(axis) * (cells - 1) >> detail::flat_fraction_bits) + 2;
    }

    SPANHEAP_INLINE explicit flat_axis(detail::ramp axis) {
        const std::uint32_t lowest_cell = static_cast<std::int32_t>(axis.step) < 0 ? cells - 1 : 0;
        lowest_ = {axis.start + lowest_cell * axis.step, axis.step * cells};

        const words step = splat_words(axis.step);
        const words cell = first_cells<PixelWidth>();
        pixel_words ahead;
        spread<PixelWidth>(ahead, ((cell & (cells - 1)) - splat_words(lowest_cell)) * step, step);
        whole_ = shift_right<2>(top_bytes(ahead));

        // Fractions fill a word. They are compared as signed, and so kept less a half.
        const words fine_step = step * flat_side;
        spread<PixelWidth>(limits_, splat_words(INT32_MAX) - ahead[0] * flat_side,
                           splat_words(0) - fine_step);
        fraction_ = splat_words(lowest_.start * flat_side + 0x8000'0000) + (cell & ~(cells - 1)) * fine_step;
        stride_ = fine_step * (width / PixelWidth);
    }

    /// The lowest texel of the next window.
    SPANHEAP_INLINE std::size_t next_lowest() {
        return std::exchange(lowest_.start, lowest_.at(1)) >> detail::flat_fraction_bits;
    }

    SPANHEAP_INLINE bytes next_offsets() {
        const bytes offsets = add_where_greater(whole_, fraction_, limits_);
        fraction_ = fraction_ + stride_;
        return offsets;
    }

private:
    static constexpr std::uint32_t cells = window / PixelWidth;

    bytes whole_;
    /// The greatest fractions that do not carry.
    pixel_words limits_;
    words fraction_;
    words stride_;
    detail::ramp lowest_;
};

/// The same for the coordinate along the rows, where each is one window.
template <int PixelWidth>
class whole_row_axis {
public:
    SPANHEAP_INLINE static bool suits(detail::ramp /*axis*/) { return true; }

    SPANHEAP_INLINE explicit whole_row_axis(detail::ramp axis) : texels_(axis) {}

    SPANHEAP_INLINE static std::size_t next_lowest() { return 0; }
    SPANHEAP_INLINE bytes next_offsets() { return shift_right<2>(texels_.next()); }

private:
    byte_ramp<PixelWidth> texels_;
};

template <int PixelWidth, class Shader>
class windowed_span {
public:
    SPANHEAP_INLINE static bool suits(detail::flat_path path) {
        return across::suits(path.u) && down::suits(path.v);
    }

    /// With no `ramps`, the flat is already lit.
    SPANHEAP_INLINE windowed_span(const staged_flat& flat, detail::flat_path path, const flat_ramps* ramps,
                                  Shader shade)
        : u_(path.u), v_(path.v), texels_(flat.data()), rows_(down::reach_of(path.v)), ramps_(ramps),
          shade_(shade) {}

    SPANHEAP_INLINE bytes next() {
        std::array<std::size_t, windows> corners;
        SPANHEAP_UNROLL
        for (std::size_t& corner : corners) {
            corner = v_.next_lowest() * staged_flat::pitch + u_.next_lowest();
        }
        const bytes x = u_.next_offsets();
        bytes rows_left = v_.next_offsets() - splat(1);

        // Each row replaces the pixels that have not yet found theirs.
        const std::uint8_t* row = texels_ + staged_flat::pitch;
        bytes texels = select_by_top_bit(rows_left, shuffle(load_windows(texels_, corners), x),
                                         shuffle(load_windows(row, corners), x));
        for (int i = 2; i < rows_; ++i) {
            row += staged_flat::pitch;
            rows_left = rows_left - splat(1);
            texels = select_by_top_bit(rows_left, texels, shuffle(load_windows(row, corners), x));
        }
        return ramps_ == nullptr ? texels : ramps_->shade_vector_of(shade_, texels);
    }

private:
    using down = flat_axis<PixelWidth>;
    using across = std::conditional_t<window_is_row, whole_row_axis<PixelWidth>, down>;

    across u_;
    down v_;
    const std::uint8_t* texels_;
    int rows_;
    const flat_ramps* ramps_;
    Shader shade_;
};

/// Draws the spans of a batch, in runs that share a flat.
template <int PixelWidth, int Bits, class Sampler, class Shader>
class span_painter {
public:
    using surface_type = linear_surface<layout::row_major, std::uint8_t, PixelWidth>;
    using stroke_type = stroke<basic_span<Bits>, Sampler, Shader>;

    SPANHEAP_INLINE explicit span_painter(const surface_type& screen) : screen_(screen) {}

    void paint(const stroke_type* next, const stroke_type* end) {
        while (next != end) {
            // All the spans of a frame run the same way, so the first speaks for the others.
            const detail::flat_path first = detail::path_of(next->shape, next->sample);
            transposed_ = speed_of(first.v) > speed_of(first.u);

            // Staging a flat costs about as much as drawing this many cells from it saves.
            constexpr int fewest_cells_to_stage = 1000;
            if (const stroke_type* const after = end_if_fewer<false>(fewest_cells_to_stage, next, end)) {
                detail::scalar_strokes(screen_, std::span{std::exchange(next, after), after}, opaque{});
            } else {
                next = paint_flat(next, end);
            }
        }
    }

private:
    using source = windowed_span<PixelWidth, Shader>;

    /// On the staged flat.
    [[nodiscard]] SPANHEAP_INLINE detail::flat_path path_of(const stroke_type& call) const {
        const auto [u, v] = detail::path_of(call.shape, call.sample);
        return transposed_ ? detail::flat_path{v, u} : detail::flat_path{u, v};
    }

    /// The cells of a stroke if vectors are the faster way to draw it, and otherwise 0.
    [[nodiscard]] SPANHEAP_INLINE int vector_cells_of(const stroke_type& call) const {
        constexpr int fewest_cells = 20;
        const std::int64_t cells = std::int64_t{call.shape.right} - call.shape.left;
        return cells >= fewest_cells && source::suits(path_of(call)) ? static_cast<int>(cells) : 0;
    }

    /// Where the strokes like the first end, or null as soon as they have that many cells for vectors.
    template <bool InShadeToo>
    SPANHEAP_INLINE const stroke_type* end_if_fewer(int cells, const stroke_type* first,
                                                    const stroke_type* end) const {
        const stroke_type* next = first;
        for (; next != end && has_flat_of(*first, *next) && (!InShadeToo || next->shade == first->shade);
             ++next) {
            cells -= InShadeToo ? max_of(next->shape.right, next->shape.left) - next->shape.left
                                : vector_cells_of(*next);
            if (cells <= 0) {
                return nullptr;
            }
        }
        return next;
    }

    SPANHEAP_INLINE static bool has_flat_of(const stroke_type& a, const stroke_type& b) {
        return a.sample.texels.data() == b.sample.texels.data();
    }

    /// Paints the strokes that have the first one's flat, and returns the one after them.
    SPANHEAP_NOINLINE const stroke_type* paint_flat(const stroke_type* first, const stroke_type* end) {
        flat_.stage(first->sample.texels, transposed_);
        if constexpr (flat_ramps::are_of_use && std::same_as<Shader, lit>) {
            ramps_.find(first->sample.texels);
        }
        lit_for_ = nullptr;
        weighed_until_ = first;

        const stroke_type* next = first;
        for (; next != end && has_flat_of(*first, *next); ++next) {
            const auto& [shape, sample, shade] = *next;
            const int cells = vector_cells_of(*next);
            if (cells == 0) {
                detail::scalar_span(screen_, shape, sample, shade, opaque{});
                continue;
            }
            std::uint8_t* const to = &screen_.at(shape.left * PixelWidth, shape.y);
            const int pixels = min_of(cells * PixelWidth, screen_.width - shape.left * PixelWidth);
            const detail::flat_path path = path_of(*next);
            if ((path.u.step | path.v.step) == 0) [[unlikely]] {
                pour<room::exact>(to, pixels, plain_pixels{shade(detail::texels_along(shape, sample)(0))});
            } else if (has_lit_flat(next, end, pixels)) {
                pour<room::exact>(to, pixels, source{lit_flat_, path, nullptr, shade});
            } else {
                pour<room::exact>(to, pixels, source{flat_, path, &ramps_, shade});
            }
        }
        return next;
    }

    /// Lights the flat for a stroke, if that is cheaper than lighting the pixels of it and those like it.
    SPANHEAP_INLINE bool has_lit_flat(const stroke_type* call, const stroke_type* end, int pixels) {
        if (lit_for_ != nullptr && lit_for_->shade == call->shade) {
            return true;
        }
        constexpr int fewest_pixels = 5000;
        // Short spans seldom add up to so many.
        if (pixels < fewest_pixels / 40 || call < weighed_until_) {
            return false;
        }
        if (const stroke_type* const after = end_if_fewer<true>(fewest_pixels / PixelWidth, call, end)) {
            weighed_until_ = after;
            return false;
        }
        lit_flat_.light(flat_, ramps_, call->shade);
        lit_for_ = call;
        return true;
    }

    surface_type screen_;
    bool transposed_ = false;
    /// The stroke whose shade `lit_flat_` has, if any.
    const stroke_type* lit_for_ = nullptr;
    /// The strokes before this one are known not to repay lighting the flat.
    const stroke_type* weighed_until_ = nullptr;

    flat_ramps ramps_;
    staged_flat flat_;
    staged_flat lit_flat_;
};

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool span_batch(target, const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                std::span<const stroke<basic_span<Bits>, Sampler, Shader>> strokes) {
    span_painter<PixelWidth, Bits, Sampler, Shader>{screen}.paint(strokes.data(),
                                                                  strokes.data() + strokes.size());
    return true;
}
