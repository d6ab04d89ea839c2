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
    void fetch(const row_major_surface& band, tile_set tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int y = top_of_first(tiles, band);
            wide_to_narrow(&band.at(0, y), band.pitch, at(0, y), pitch);
        }
    }

    void put_back(const row_major_surface& band, tile_set tiles) {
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

template <int PixelWidth, int Bits, class Sampler, class Shader>
class strip_painter {
public:
    using surface_type = linear_surface<layout::row_major, std::uint8_t, PixelWidth>;
    using stroke_type = stroke<basic_column<Bits>, Sampler, Shader>;

    /// The most strokes that one call sorts, and the widest surface that it has buckets for.
    static constexpr std::size_t most_strokes = 8192;
    static constexpr int widest = 16384;

    SPANHEAP_INLINE explicit strip_painter(const surface_type& screen) : screen_(screen) {}

    void paint(std::span<const stroke_type> strokes) {
        // Each strip gets a list of its strokes, in their own order, since they may overlap.
        const auto strips = static_cast<std::size_t>((screen_.width + width - 1) / width);
        std::fill_n(first_.begin(), strips + 1, none);
        for (std::size_t i = strokes.size(); i-- > 0;) {
            next_[i] = std::exchange(first_[strip_of(strokes[i].shape, strips)], static_cast<link>(i));
        }
        for (std::size_t i = 0; i < strips; ++i) {
            const int left = min_of(static_cast<int>(i) * width, screen_.width - width);
            for (int top = 0; top < screen_.height && first_[i] != none; top += strip::band_height) {
                paint_band(strokes.data(), first_[i], left, top);
            }
        }
    }

private:
    using link = std::uint16_t;
    static constexpr link none = UINT16_MAX;

    /// The rows of a column that lie in a band, counted from the top of the band.
    struct band_rows {
        int top;
        int bottom;

        SPANHEAP_INLINE band_rows(const basic_column<Bits>& run, int band_top, int band_height)
            : top(max_of(run.top - band_top, 0)), bottom(min_of(run.bottom - band_top, band_height)) {}
    };

    /// Empty columns, whose x may be anything, go to the bucket after the last.
    SPANHEAP_INLINE static std::size_t strip_of(const basic_column<Bits>& run, std::size_t strips) {
        return run.top < run.bottom ? static_cast<std::size_t>(run.x) * PixelWidth / width : strips;
    }

    /// Whether a column repeats the one to its left, as most of a magnified sprite's and the sky's do.
    SPANHEAP_INLINE static bool is_twin(const stroke_type& left, const stroke_type& right) {
        const basic_column<Bits>& a = left.shape;
        const basic_column<Bits>& b = right.shape;
        return a.v == b.v && left.sample.texels.data() == right.sample.texels.data() && a.step == b.step &&
               a.top == b.top && a.bottom == b.bottom && a.x + 1 == b.x &&
               left.sample.texels.size() == right.sample.texels.size() && left.shade == right.shade;
    }

    void paint_band(const stroke_type* strokes, link first, int left, int top) {
        const row_major_surface band =
            widened<1>(screen_).region(left, top, width, min_of(screen_.height - top, strip::band_height));

        // A tile that is drawn over from edge to edge need not be fetched.
        tile_set touched = 0;
        std::array<tile_set, width / PixelWidth> covered{};

        for (link member = first; member != none; member = next_[member]) {
            const basic_column<Bits>& run = strokes[member].shape;
            if (const band_rows rows{run, top, band.height}; rows.top < rows.bottom) {

                touched |= tiles_between(rows.top, rows.bottom + tile_side - 1);
                covered[static_cast<std::size_t>(run.x) % covered.size()] |=
                    tiles_between(rows.top + tile_side - 1, rows.bottom);
            }
        }
        tile_set overdrawn = left % width == 0 ? touched : 0;
        for (const tile_set tiles : covered) {
            overdrawn &= tiles;
        }
        strip_.fetch(band, touched & ~overdrawn);

        const stroke_type* previous = nullptr;

        for (link member = first; member != none; member = next_[member]) {
            const auto& [run, sample, shade] = strokes[member];
            if (const band_rows rows{run, top, band.height}; rows.top < rows.bottom) {
                std::uint8_t* const to = strip_.at(run.x * PixelWidth - left, rows.top);
                if (previous != nullptr && is_twin(*previous, strokes[member])) {
                    pour<room::padded>(to, rows.bottom - rows.top,
                                       copied_pixels{to - PixelWidth * strip::pitch});
                } else {
                    painter_.paint(to, top + rows.top - run.top, rows.bottom - rows.top, run, sample, shade);
                }
                previous = strokes + member;
                widen_column(to, strip::pitch, screen_.pixels_in_cell(run.x), rows.bottom - rows.top);
            }
        }
        strip_.put_back(band, touched);
    }

    surface_type screen_;
    std::array<link, widest / width + 1> first_;
    std::array<link, most_strokes> next_;
    column_painter<Bits, Shader, room::padded> painter_;
    strip strip_;
};

/// A few columns, or short ones such as a small frame's sprites, do not repay transposing the tiles around
/// them.
template <class Stroke>
bool repays_strips(std::span<const Stroke> strokes) {
    constexpr std::size_t sample_stride = 7;
    constexpr int break_even_cells = 30;
    std::int64_t gain = 0;
    for (std::size_t i = sample_stride; i < strokes.size(); i += sample_stride) {
        gain += std::int64_t{strokes[i].shape.bottom} - strokes[i].shape.top - break_even_cells;
    }
    return gain > 0;
}

template <int PixelWidth, int Bits, class Sampler, class Shader>
bool column_batch(target, const linear_surface<layout::row_major, std::uint8_t, PixelWidth>& screen,
                  std::span<const stroke<basic_column<Bits>, Sampler, Shader>> strokes) {
    using painter_type = strip_painter<PixelWidth, Bits, Sampler, Shader>;
    if (!repays_strips(strokes) || screen.width < width || screen.width > painter_type::widest ||
        screen.height < tile_side) {
        return false;
    }
    painter_type painter{screen};
    for (std::size_t done = 0; done < strokes.size(); done += painter_type::most_strokes) {
        painter.paint(strokes.subspan(done, min_of(strokes.size() - done, painter_type::most_strokes)));
    }
    return true;
}
