// The colours of a line across a flat of any size, level or sloped. Vectors work out which texels it needs,
// and plain loads fetch them.

/// A coordinate for one vector of cells after another.
class word_ramp {
public:
    SPANHEAP_INLINE word_ramp(std::uint32_t start, std::uint32_t step)
        : lanes_(u32_indices() * step + start), stride_(step * lanes_of<std::uint32_t>) {}

    SPANHEAP_INLINE u32_lanes next() {
        const u32_lanes now = lanes_;
        lanes_ += stride_;
        return now;
    }

private:
    u32_lanes lanes_;
    std::uint32_t stride_;
};

/// The same, stepped in 64 bits, of which it gives the top 32.
class fine_ramp {
public:
    SPANHEAP_INLINE fine_ramp(std::uint64_t start, std::uint64_t step)
        : even_(even_indices() * step + start), odd_(even_ + step), stride_(step * lanes_of<std::uint32_t>) {}

    SPANHEAP_INLINE u32_lanes next() {
        const u64_lanes tops = even_ >> 32 | (odd_ & ~std::uint64_t{UINT32_MAX});
        even_ += stride_;
        odd_ += stride_;
        return as<u32_lanes>(as_bytes(tops));
    }

private:
    u64_lanes even_;
    u64_lanes odd_;
    std::uint64_t stride_;
};

SPANHEAP_INLINE void store_indices(std::uint32_t* to, detail::flat_indexer index, u32_lanes u, u32_lanes v) {
    store(to, as_bytes((v >> index.v_shift & index.row_mask) | u >> index.u_shift));
}

/// One coordinate of a level span, mirrored if need be so that it rises.
class rising_axis {
public:
    /// `bits` of the ramp are whole texels.
    SPANHEAP_INLINE rising_axis(detail::ramp axis, int bits)
        : mirror_(static_cast<std::int32_t>(axis.step) >> 31), bits_(bits),
          start_(mirrored(std::uint64_t{axis.start} << bits) >> spare_places),
          speed_(std::uint64_t{min_of(axis.step, 0U - axis.step)} << bits >> spare_places) {}

    /// With `ribbon_path::places` binary places.
    [[nodiscard]] SPANHEAP_INLINE std::uint64_t speed() const { return speed_; }

    [[nodiscard]] SPANHEAP_INLINE detail::ramp within_texel() const {
        return {static_cast<std::uint32_t>(start_ % ribbon_path::one), static_cast<std::uint32_t>(speed_)};
    }

    /// From the first texel's edge, and with `Places` binary places, back to the form of a `flat_path`.
    template <int Places>
    [[nodiscard]] SPANHEAP_INLINE fine_ramp on_flat(std::uint64_t start, std::uint64_t step) const {
        const std::uint64_t scale = bits_ == 0 ? 0 : std::uint64_t{1} << (64 - Places - bits_);
        const std::uint64_t edge = start_ >> ribbon_path::places << Places;
        return {mirrored((edge + start) * scale), (mirrored(step) - mirrored(0)) * scale};
    }

private:
    static constexpr int spare_places = 32 - ribbon_path::places;

    [[nodiscard]] SPANHEAP_INLINE std::uint64_t mirrored(std::uint64_t value) const {
        return value ^ static_cast<std::uint64_t>(mirror_);
    }

    std::int64_t mirror_;
    int bits_;
    std::uint64_t start_;
    std::uint64_t speed_;
};

template <class Pixel, class Shader>
class flat_source {
    using line_type = shaded_line<Pixel, Shader>;

public:
    template <int Bits>
    SPANHEAP_INLINE void colour(line_type& line, const basic_span<Bits>& run, const auto& sample,
                                Shader shade, int skipped, int count) {
        const auto [u, v] = detail::path_of(run, sample);
        colour_level(line, {{u.at(skipped), u.step}, {v.at(skipped), v.step}}, detail::sized(sample), shade,
                     count);
    }

    void colour(line_type& line, const sloped_span& whole, const auto& sample, Shader shade, int skipped,
                int count) {
        SPANHEAP_ASSERT(detail::is_in_range(whole), "the sloped span's numbers are out of range");
        sloped_span run = without_first(skipped, whole, sample);
        run.left = run.skipped % detail::slope_stride;
        run.right = run.left + count;
        const auto flat = detail::sized(sample);
        if (!index_gentle_slope(run, flat)) {
            index_any_slope(run, flat);
        }
        store(indices_.items + run.right, splat(0));
        line.fetch(flat.texels.data(), indices_.items + run.left, count, shade);
    }

private:
    SPANHEAP_INLINE void index(int count, const auto& flat, auto u, auto v) {
        const detail::flat_indexer indexer{flat.width_bits, flat.height_bits};
        for (int i = 0; i < count; i += lanes_of<std::uint32_t>) {
            store_indices(indices_.items + i, indexer, u.next(), v.next());
        }
    }

    void colour_level(line_type& line, detail::flat_path across, const auto flat, Shader shade, int count) {
        const rising_axis u{across.u, flat.width_bits};
        const rising_axis v{across.v, flat.height_bits};
        const std::uint64_t speed = u.speed() + v.speed();
        if (speed > ribbon_path::fastest) {
            index(count, flat, word_ramp{across.u.start, across.u.step},
                  word_ramp{across.v.start, across.v.step});
            line.fetch(flat.texels.data(), indices_.items, count, shade);
            return;
        }
        // Place n of the ribbon is the texel in which the line meets the diagonal u + v = n + 1. Taken
        // through the middles of the smallest steps, the line meets it half such a step or more from that
        // texel's corners, and these places keep the error below that.
        constexpr int places = 37;
        constexpr int finer = places - ribbon_path::places;
        constexpr std::uint64_t one = std::uint64_t{1} << places;
        static_assert(longest_line<Pixel> < 1 << (finer - 1));
        const ribbon_path path{u.within_texel(), v.within_texel()};
        const std::uint64_t u_share = (u.speed() << places) / max_of(speed, std::uint64_t{1});
        const std::int64_t gap = std::int64_t{ribbon_path::one} - path.u.start - path.v.start - 1;
        const std::uint64_t first_u =
            ((2 * std::uint64_t{path.u.start} + 1) << (finer - 1)) +
            static_cast<std::uint64_t>(gap * static_cast<std::int64_t>(u_share) >> ribbon_path::places);

        const int crossed = path.place_of(count - 1) + 1;
        index(crossed, flat, u.on_flat<places>(first_u, u_share),
              v.on_flat<places>(one - first_u, one - u_share));
        ribbon_.fetch(flat.texels.data(), indices_.items, crossed, shade);
        stretch(ribbon_, path, count, line);
    }

    // In these two, cell 0 is the start of a stride.

    void index_any_slope(const sloped_span& run, const auto flat) {
        detail::for_each_piece(run, [&](const detail::slope_piece& piece, int hidden) {
            const detail::flat_indexer indexer{flat.width_bits, flat.height_bits};
            const auto [u, v] = detail::path_of(piece, flat);
            for (int i = hidden; i < piece.right - piece.left; ++i) {
                indices_.items[piece.left + i] = indexer(u.at(i), v.at(i));
            }
        });
    }

    /// Divides in doubles, which is exact for dividends below 2^53. Returns false if it cannot.
    SPANHEAP_INLINE bool index_gentle_slope(const sloped_span& run, const auto flat) {
        constexpr int stride = detail::slope_stride;
        constexpr int knots_at_once = lanes_of<double> / 2;
        const int first = run.skipped - run.left;
        const int strides = (run.right + stride - 1) / stride;
        if (!detail::is_gentle(run, first, strides * stride) || !has_short_quotients(run, first) ||
            !has_short_quotients(run, first + strides * stride)) {
            return false;
        }
        std::array<detail::slope_point, longest_line<Pixel> / stride + 2 + knots_at_once> knots;
        constexpr std::int64_t scale = 1 << detail::slope_quotient_bits;
        double_lanes dividends = pairs((run.u + first * run.du) * scale, (run.v + first * run.dv) * scale);
        double_lanes divisors = pairs(run.w + first * run.dw, run.w + first * run.dw);
        const double_lanes dividend_steps = pairs(run.du * scale * stride, run.dv * scale * stride);
        const double_lanes divisor_steps = pairs(run.dw * stride, run.dw * stride);
        double_lanes knot{};
        for (int k = 0; k < lanes_of<double>; ++k) {
            knot[k] = k >> 1;
        }
        for (int k = 0; k <= strides; k += knots_at_once, knot += knots_at_once) {
            const double_lanes n = knot < strides ? knot : strides;
            store_truncated(knots.data() + k,
                            (dividends + n * dividend_steps) / (divisors + n * divisor_steps));
        }

        const detail::flat_indexer indexer{flat.width_bits, flat.height_bits};
        constexpr auto least = decltype(detail::slope_piece::u)::from_raw(1);
        const detail::flat_path unit =
            detail::path_of(detail::slope_piece{0, 0, 0, {}, {}, least, least}, flat);
        const u32_lanes u_steps = u32_indices() * unit.u.step;
        const u32_lanes v_steps = u32_indices() * unit.v.step;
        for (std::size_t k = 0; k < static_cast<std::size_t>(strides); ++k) {
            const detail::slope_point from = knots[k];
            const std::uint32_t du = knots[k + 1].u - from.u;
            const std::uint32_t dv = knots[k + 1].v - from.v;
            SPANHEAP_UNROLL
            for (std::uint32_t i = 0; i < stride; i += lanes_of<std::uint32_t>) {
                store_indices(indices_.items + k * stride + i, indexer,
                              (u_steps + i * unit.u.step) * du + from.u * stride * unit.u.step,
                              (v_steps + i * unit.v.step) * dv + from.v * stride * unit.v.step);
            }
        }
        return true;
    }

    SPANHEAP_INLINE static bool has_short_quotients(const sloped_span& run, int n) {
        const std::int64_t u = run.u + n * run.du;
        const std::int64_t v = run.v + n * run.dv;
        return max_of(u, -u, v, -v) >> (30 - detail::slope_quotient_bits) < run.w + n * run.dw;
    }

    SPANHEAP_INLINE static double_lanes pairs(std::int64_t even, std::int64_t odd) {
        double_lanes lanes{};
        SPANHEAP_UNROLL
        for (int k = 0; k < lanes_of<double>; ++k) {
            lanes[k] = static_cast<double>(k % 2 == 0 ? even : odd);
        }
        return lanes;
    }

    line_buffer<Pixel, std::uint32_t> indices_;
    line_type ribbon_;
};
