// The colours of a line across a flat of any size. Vectors work out which texels it needs,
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
    SPANHEAP_INLINE void colour(line_type line, const basic_span<Bits>& run, const auto& sample, Shader shade,
                                int skipped, int count) {
        const auto flat = detail::sized(sample);
        const detail::flat_path whole = detail::path_of(run, sample);
        const detail::flat_path across{{whole.u.at(skipped), whole.u.step},
                                       {whole.v.at(skipped), whole.v.step}};
        const rising_axis u{across.u, flat.width_bits};
        const rising_axis v{across.v, flat.height_bits};
        const std::uint64_t speed = u.speed() + v.speed();
        if (speed > ribbon_path::fastest) {
            index(count, flat, word_ramp{across.u.start, across.u.step},
                  word_ramp{across.v.start, across.v.step});
            fetch(line, flat.texels.data(), indices_.items, count, shade);
            return;
        }
        // Place n of the ribbon is the texel in which the line meets the diagonal u + v = n + 1. Taken
        // through the middles of the smallest steps, the line meets it half such a step or more from that
        // texel's corners, and these places keep the error below that.
        constexpr int places = 37;
        constexpr int finer = places - ribbon_path::places;
        constexpr std::uint64_t one = std::uint64_t{1} << places;
        static_assert(longest_line < 1 << (finer - 1));
        const ribbon_path path{u.within_texel(), v.within_texel()};
        const std::uint64_t u_share = (u.speed() << places) / max_of(speed, std::uint64_t{1});
        const std::int64_t gap = std::int64_t{ribbon_path::one} - path.u.start - path.v.start - 1;
        const std::uint64_t first_u =
            ((2 * std::uint64_t{path.u.start} + 1) << (finer - 1)) +
            static_cast<std::uint64_t>(gap * static_cast<std::int64_t>(u_share) >> ribbon_path::places);

        const int crossed = path.place_of(count - 1) + 1;
        index(crossed, flat, u.on_flat<places>(first_u, u_share),
              v.on_flat<places>(one - first_u, one - u_share));
        fetch(ribbon_.view(), flat.texels.data(), indices_.items, crossed, shade);
        stretch(ribbon_.view(), path, count, line);
    }

private:
    SPANHEAP_INLINE void index(int count, const auto& flat, auto u, auto v) {
        const detail::flat_indexer indexer{flat.width_bits, flat.height_bits};
        for (int i = 0; i < count; i += lanes_of<std::uint32_t>) {
            store_indices(indices_.items + i, indexer, u.next(), v.next());
        }
    }

    line_buffer<std::uint32_t> indices_;
    line_storage<Pixel, Shader> ribbon_;
};
