// Strokes whose cells are far apart in memory, such as columns on a row-major surface. Neighbours are drawn
// together in a strip, so their order never changes.

/// A cached copy of some neighbouring lines whose cells are far apart in memory, transposed so that they are
/// contiguous. It holds one band of their length, and moves it in tiles of `tile_side` cells.
template <class Pixel>
class line_strip {
public:
    static constexpr int lines = sizeof(Pixel) == 1 ? width : 16;
    static constexpr int band_length = sizeof(Pixel) == 1 ? longest_line : 31 * tile_side;
    /// The part of the surface that the strip stands for, with the lines as its columns.
    using band = linear_surface<layout::row_major, Pixel>;

    /// The tiles from the one that holds the first cell, up to the one that holds the last, as bits.
    SPANHEAP_INLINE static std::uint64_t tiles_between(int first, int last) {
        const auto tile_of = [](int cell) { return static_cast<unsigned>(cell) / tile_side; };
        return ((std::uint64_t{1} << tile_of(last)) - 1) & ~std::uint64_t{0} << tile_of(first);
    }

    [[nodiscard]] SPANHEAP_INLINE Pixel* at(int line, int cell) {
        return pixels_ + line * pitch + tile_side + cell;
    }

    /// Copies to the strip if `Fetch`, and else back.
    template <bool Fetch>
    SPANHEAP_NOINLINE void move(const band screen, std::uint64_t tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int y = min_of(trailing_zeros(tiles) * tile_side, screen.height - tile_side);
            if constexpr (Fetch) {
                // The next strip is likely to need the same rows.
                SPANHEAP_UNROLL
                for (int row = 0; row < tile_side; ++row) {
                    __builtin_prefetch(&screen.at(lines, y + row));
                }
            }
            if constexpr (sizeof(Pixel) == 4) {
                for (int row = y; row < y + tile_side; row += 4) {
                    SPANHEAP_UNROLL
                    for (int x = 0; x < lines; x += lanes_of<Pixel>) {
                        move_words<Fetch>(&screen.at(x, row), screen.pitch, at(x, row));
                    }
                }
            } else if constexpr (Fetch) {
                wide_to_narrow(&screen.at(0, y), screen.pitch, at(0, y), pitch);
            } else {
                narrow_to_wide(at(0, y), pitch, &screen.at(0, y), screen.pitch);
            }
        }
    }

private:
    /// The last tile of the surface may reach back out of its band, and the last vector of a line on.
    static constexpr std::ptrdiff_t pitch = tile_side + band_length + 64 / sizeof(Pixel);

    /// Four rows of a vector each.
    template <bool Fetch>
    SPANHEAP_INLINE static void move_words(Pixel* wide, std::ptrdiff_t wide_pitch, Pixel* narrow) {
        constexpr std::ptrdiff_t lane_stride = 4 * pitch * sizeof(Pixel);
        std::array<bytes, 4> rows;
        SPANHEAP_UNROLL
        for (int i = 0; bytes & row : rows) {
            row = Fetch ? load_any(wide + i * wide_pitch)
                        : load_lanes(reinterpret_cast<std::uint8_t*>(narrow + i * pitch), lane_stride);
            ++i;
        }
        SPANHEAP_UNROLL
        for (int round = 0; round < 2; ++round) {
            rows = {interleave_low_words(rows[0], rows[2]), interleave_high_words(rows[0], rows[2]),
                    interleave_low_words(rows[1], rows[3]), interleave_high_words(rows[1], rows[3])};
        }
        SPANHEAP_UNROLL
        for (int i = 0; i < 4; ++i) {
            const bytes row = rows[static_cast<std::size_t>(i)];
            if constexpr (Fetch) {
                store_lanes(reinterpret_cast<std::uint8_t*>(narrow + i * pitch), lane_stride, row);
            } else {
                store(wide + i * wide_pitch, row);
            }
        }
    }

    alignas(64) Pixel pixels_[lines * pitch];
};

/// Draws strokes whose cells are far apart in memory, in groups that lie in one strip.
template <layout Layout, class Pixel, class Shape, class Sampler, class Shader, class Writer>
class crossing_painter {
    using strip_type = line_strip<Pixel>;
    using strokes = std::span<const stroke<Shape, Sampler, Shader>>;

public:
    SPANHEAP_INLINE crossing_painter(const linear_surface<Layout, Pixel>& screen, Writer write)
        : screen_(screen), write_(write), painter_(write) {}

    /// Returns false, and draws nothing, if strips would not repay.
    bool paint(strokes all) {
        const typename strip_type::band lines{
            screen_.pixels, Layout == layout::row_major ? screen_.width : screen_.height,
            Layout == layout::row_major ? screen_.height : screen_.width, screen_.pitch, isa::scalar};
        const int setup_cells = setup_cells_on(lines);
        if (lines.width < strip_type::lines || lines.height < tile_side || !are_long(all, setup_cells)) {
            return false;
        }
        for (std::size_t first = 0, next = 0; first < all.size(); first = next) {
            const int left = detail::extent_of(all[first].shape).line & -strip_type::lines;
            int begin = INT32_MAX;
            int end = 0;
            std::int64_t gain = 0;
            for (; next < all.size(); ++next) {
                const detail::line_extent cells = detail::extent_of(all[next].shape);
                if ((cells.line & -strip_type::lines) != left) {
                    break;
                }
                if (cells.begin < cells.end) {
                    begin = min_of(begin, cells.begin);
                    end = max_of(end, cells.end);
                    gain += cells.end - cells.begin - setup_cells;
                }
            }
            const strokes group = all.subspan(first, next - first);
            if (gain <= 0 || gain * tile_worth < std::int64_t{end - begin} * strip_type::lines) {
                detail::scalar_strokes(screen_, group, write_);
                continue;
            }
            const int x = min_of(left, lines.width - strip_type::lines);
            for (int top = begin & -tile_side; top < end; top += strip_type::band_length) {
                paint_band(group, x, top,
                           lines.region(x, top, strip_type::lines,
                                        min_of(lines.height - top, strip_type::band_length)));
            }
        }
        return true;
    }

private:
    static constexpr bool covers = std::same_as<Writer, opaque> && !detail::is_keyed<Shader>;
    /// How many cells can be moved to a strip and back for what each cell drawn there saves.
    static constexpr int tile_worth = detail::is_tabled<Writer> ? 4 : 8;

    /// What a stroke costs before its first cell.
    static int setup_cells_on(const typename strip_type::band& lines) {
        // Unless they are magnified, as in a large frame, copied colours gain only by missing the cache less.
        constexpr bool only_copies = sizeof(Pixel) == 4 && covers && !std::same_as<Shader, tinted>;
        constexpr std::int64_t cached_pixels = 1 << 17;
        if (only_copies && std::int64_t{lines.width} * lines.height < cached_pixels) {
            return 128;
        }
        return detail::break_even_cells<Shape, Sampler, Shader, Writer>();
    }

    /// Judges by a sample, since even grouping short strokes would add a tenth to their cost.
    static bool are_long(strokes all, int setup_cells) {
        constexpr std::size_t sample_stride = 13;
        std::int64_t gain = 0;
        for (std::size_t i = min_of(all.size() / 2, sample_stride / 2); i < all.size(); i += sample_stride) {
            gain += detail::extent_of(all[i].shape).cells() - setup_cells;
        }
        return gain > 0;
    }

    void paint_band(strokes group, int left, int top, const typename strip_type::band& band) {
        std::uint64_t touched = 0;
        std::array<std::uint64_t, strip_type::lines> covered{};
        for (const auto& call : group) {
            if (const auto [line, begin, end] = detail::extent_of(call.shape).within(top, band.height);
                begin < end) {
                touched |= strip_type::tiles_between(begin, end + tile_side - 1);
                if constexpr (covers) {
                    covered[static_cast<std::size_t>(line - left)] |=
                        strip_type::tiles_between(begin + tile_side - 1, end);
                }
            }
        }
        // A tile that is drawn over from edge to edge need not be fetched.
        std::uint64_t overdrawn = touched;
        for (const std::uint64_t tiles : covered) {
            overdrawn &= tiles;
        }
        strip_.template move<true>(band, touched & ~overdrawn);
        for (const auto& call : group) {
            const detail::line_extent whole = detail::extent_of(call.shape);
            if (const auto [line, begin, end] = whole.within(top, band.height); begin < end) {
                painter_.template paint<room::padded>(strip_.at(line - left, begin), call,
                                                      top + begin - whole.begin, end - begin);
            }
        }
        strip_.template move<false>(band, touched);
    }

    linear_surface<Layout, Pixel> screen_;
    Writer write_;
    line_painter<Pixel, Shape, Sampler, Shader, Writer> painter_;
    strip_type strip_;
};

template <layout Layout, class Pixel, class Shape, class Sampler, class Shader, class Writer>
    requires(!detail::runs_along<Shape, Layout>)
bool line_batch(target, const linear_surface<Layout, Pixel>& screen,
                std::span<const stroke<Shape, Sampler, Shader>> strokes, Writer write) {
    return crossing_painter<Layout, Pixel, Shape, Sampler, Shader, Writer>{screen, write}.paint(strokes);
}
