// Columns onto a row-major surface. They are drawn into a column-major strip that stays in the cache, and the
// tiles that they touch are transposed onto the surface.

/// A set of the tiles of one band of a strip, with the top one in bit 0.
using tile_set = std::uint64_t;

/// The tiles from the one that holds the first row up to the one that holds the last.
SPANHEAP_INLINE tile_set tiles_between(int first_row, int last_row) {
    const auto tile_of = [](int row) { return static_cast<unsigned>(row) / tile_side; };
    return ((tile_set{1} << tile_of(last_row)) - 1) & ~tile_set{0} << tile_of(first_row);
}

/// The pixels of `width` columns, for one band of rows.
class strip {
public:
    static constexpr int band_height = 63 * tile_side;
    /// The last tile of the surface may reach up out of its band, and the last vector of a column down.
    static constexpr std::ptrdiff_t pitch = tile_side + band_height + 64;

    [[nodiscard]] SPANHEAP_INLINE std::uint8_t* at(int x, int y) {
        return pixels_.data() + x * pitch + tile_side + y;
    }

    /// `band` is the part of the surface that the strip stands for.
    SPANHEAP_NOINLINE void fetch(const row_major_surface band, tile_set tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int y = top_of_first(tiles, band);
            wide_to_narrow(&band.at(0, y), band.pitch, at(0, y), pitch);
        }
    }

    SPANHEAP_NOINLINE void put_back(const row_major_surface band, tile_set tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int y = top_of_first(tiles, band);
            narrow_to_wide(at(0, y), pitch, &band.at(0, y), band.pitch);
        }
    }

private:
    SPANHEAP_INLINE static int top_of_first(tile_set tiles, const row_major_surface& band) {
        return min_of(trailing_zeros(tiles) * tile_side, band.height - tile_side);
    }

    alignas(64) std::array<std::uint8_t, width * pitch> pixels_;
};

/// Sorts columns by strip, and keeps their order within each, since they may overlap. Real columns come in
/// long runs of neighbours, so it links the runs.
class strip_index {
public:
    using link = std::uint16_t;
    static constexpr link none = UINT16_MAX;
    /// The widest surface that it has room for.
    static constexpr int widest = 16384;

    /// Takes as many strokes as it has room for, and returns how many.
    template <int PixelWidth, class Stroke>
    std::size_t sort(std::span<const Stroke> strokes, std::size_t strips) {
        const auto strip_of = [&](std::size_t i) {
            return static_cast<unsigned>(strokes[i].shape.x) / (width / PixelWidth);
        };
        const std::size_t size = min_of(strokes.size(), std::size_t{UINT16_MAX});
        std::size_t runs = 0;
        std::size_t taken = 0;
        for (unsigned previous = ~0U; taken < size && runs < most_runs; ++taken) {
            starts_[runs] = static_cast<link>(taken);
            runs += std::exchange(previous, strip_of(taken)) != strip_of(taken) ? 1U : 0U;
        }
        starts_[runs] = static_cast<link>(taken);
        for (std::size_t i = 0; i <= strips; ++i) {
            first_[i] = none;
        }
        while (runs-- > 0) {
            // An empty column's x may be anything.
            link& first = first_[min_of(std::size_t{strip_of(starts_[runs])}, strips)];
            next_[runs] = std::exchange(first, static_cast<link>(runs));
        }
        return taken;
    }

    [[nodiscard]] SPANHEAP_INLINE link first_run(std::size_t strip) const { return first_[strip]; }
    [[nodiscard]] SPANHEAP_INLINE link after(link run) const { return next_[run]; }

    template <class Stroke>
    [[nodiscard]] SPANHEAP_INLINE std::span<const Stroke> members(link run, const Stroke* strokes) const {
        return {strokes + starts_[run], strokes + starts_[run + 1U]};
    }

private:
    static constexpr std::size_t most_runs = 2048;

    std::array<link, widest / width + 1> first_;
    std::array<link, most_runs> next_;
    std::array<link, most_runs + 1> starts_;
};

template <int PixelWidth, int Bits, class Sampler, class Shader>
class strip_painter {
public:
    using surface_type = linear_surface<layout::row_major, std::uint8_t, PixelWidth>;
    using stroke_type = stroke<basic_column<Bits>, Sampler, Shader>;

    SPANHEAP_INLINE strip_painter(const surface_type& screen, detail::surroundings others)
        : screen_(screen), others_(others) {}

    void paint(std::span<const stroke_type> rest) {
        const auto strips = static_cast<std::size_t>((screen_.width + width - 1) / width);
        while (!rest.empty()) {
            const std::size_t taken = index_.sort<PixelWidth>(rest, strips);
            for (std::size_t i = 0; i < strips; ++i) {
                const link first = index_.first_run(i);
                const int left = min_of(static_cast<int>(i) * width, screen_.width - width);
                for (int top = 0; top < screen_.height && first != none; top += strip::band_height) {
                    paint_band(rest.data(), first, left, top);
                }
            }
            rest = rest.subspan(taken);
            others_ = detail::surroundings::kept; // They now hold the columns so far.
        }
    }

private:
    using link = strip_index::link;
    static constexpr link none = strip_index::none;

    /// The rows of a column that lie in a band.
    struct band_rows {
        int top;
        int bottom;

        SPANHEAP_INLINE band_rows(const basic_column<Bits>& run, int band_top, int band_bottom)
            : top(max_of(run.top, band_top)), bottom(min_of(run.bottom, band_bottom)) {}
    };

    /// Whether a column repeats the one to its left, as most of a magnified sprite's do.
    SPANHEAP_INLINE static bool is_twin(const stroke_type& left, const stroke_type& right) {
        const basic_column<Bits>& a = left.shape;
        const basic_column<Bits>& b = right.shape;
        return left.sample.texels.data() == right.sample.texels.data() && a.v == b.v && a.step == b.step &&
               a.top == b.top && a.bottom == b.bottom && a.x + 1 == b.x &&
               left.sample.texels.size() == right.sample.texels.size() && left.shade == right.shade;
    }

    /// The tiles that the columns touch, but do not draw over from edge to edge.
    SPANHEAP_INLINE tile_set partly_drawn(const stroke_type* strokes, link first, int top, int bottom,
                                          bool has_every_column) const {
        tile_set touched = 0;
        std::array<tile_set, width / PixelWidth> covered{};
        for (link run = first; run != none; run = index_.after(run)) {
            for (const stroke_type& member : index_.members(run, strokes)) {
                if (const band_rows rows{member.shape, top, bottom}; rows.top < rows.bottom) {
                    touched |= tiles_between(rows.top - top, rows.bottom - top + tile_side - 1);
                    covered[static_cast<unsigned>(member.shape.x) % covered.size()] |=
                        tiles_between(rows.top - top + tile_side - 1, rows.bottom - top);
                }
            }
        }
        tile_set overdrawn = has_every_column ? touched : 0;
        for (const tile_set tiles : covered) {
            overdrawn &= tiles;
        }
        return touched & ~overdrawn;
    }

    void paint_band(const stroke_type* strokes, link first, int left, int top) {
        const int bottom = min_of(screen_.height, top + strip::band_height);
        const row_major_surface band = widened<1>(screen_).region(left, top, width, bottom - top);

        // The last strip, and the last tile of a second band, may reach back over what is drawn already.
        const bool is_whole = left % width == 0;
        if (others_ == detail::surroundings::kept || !is_whole || band.height < tile_side) {
            strip_.fetch(band, partly_drawn(strokes, first, top, bottom, is_whole));
        }
        tile_set drawn = 0;
        for (link run = first; run != none; run = index_.after(run)) {
            drawn |= paint_run(index_.members(run, strokes), left, top, bottom);
        }
        strip_.put_back(band, drawn);
    }

    /// Returns the tiles that it touches.
    SPANHEAP_NOINLINE tile_set paint_run(std::span<const stroke_type> members, int left, int top,
                                         int bottom) {
        tile_set touched = 0;
        for (const stroke_type& member : members) {
            const auto& [run, sample, shade] = member;
            if (const band_rows rows{run, top, bottom}; rows.top < rows.bottom) {
                touched |= tiles_between(rows.top - top, rows.bottom - top + tile_side - 1);
                const int count = rows.bottom - rows.top;
                std::uint8_t* const to = strip_.at(run.x * PixelWidth - left, rows.top - top);
                if (std::same_as<Sampler, clamped> && &member != members.data() &&
                    is_twin((&member)[-1], member)) {
                    pour<room::padded>(to, count, copied_pixels{to - PixelWidth * strip::pitch});
                } else {
                    painter_.paint(to, rows.top - run.top, count, run, sample, shade);
                }
                widen_column<room::padded>(to, strip::pitch, screen_.pixels_in_cell(run.x), count);
            }
        }
        return touched;
    }

    surface_type screen_;
    detail::surroundings others_;
    strip_index index_;
    column_painter<Bits, Shader, room::padded> painter_;
    strip strip_;
};

/// A few columns, or short ones such as a small frame's sprites, do not repay transposing the tiles around
/// them.
template <class Stroke>
bool repays_strips(std::span<const Stroke> strokes) {
    return strokes.size() >= 8 && detail::are_long(strokes, 24);
}

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool column_batch(target, const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                  std::span<const stroke<basic_column<Bits>, Sampler, Shader>> strokes,
                  detail::surroundings others = detail::surroundings::kept) {
    if (!repays_strips(strokes) || screen.width < width || screen.width > strip_index::widest ||
        screen.height < tile_side) {
        return false;
    }
    strip_painter<PixelWidth, Bits, Sampler, Shader>{screen, others}.paint(strokes);
    return true;
}
