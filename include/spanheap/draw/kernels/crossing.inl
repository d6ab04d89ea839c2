// Strokes whose cells are far apart in memory, such as columns on a row-major surface. Neighbours are drawn
// together in a strip, so their order never changes.

/// As `strip`, for 32-bit pixels: a cache line of columns.
class rgba_strip {
public:
    static constexpr int columns = 16;
    static constexpr int band_height = 31 * tile_side;

    [[nodiscard]] SPANHEAP_INLINE std::uint32_t* at(std::ptrdiff_t x, std::ptrdiff_t y) {
        return pixels_ + x * pitch + tile_side + y;
    }

    SPANHEAP_INLINE void fetch(const rgba_surface& band, tile_set tiles) { move<true>(band, tiles); }
    SPANHEAP_INLINE void put_back(const rgba_surface& band, tile_set tiles) { move<false>(band, tiles); }

private:
    static constexpr std::ptrdiff_t pitch = tile_side + band_height + 16;

    template <bool Fetch>
    SPANHEAP_NOINLINE void move(const rgba_surface band, tile_set tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int top = min_of(trailing_zeros(tiles) * tile_side, band.height - tile_side);
            for (int y = top; y < top + tile_side; y += 4) {
                SPANHEAP_UNROLL
                for (int x = 0; x < columns; x += lanes_of<std::uint32_t>) {
                    move_words<Fetch>(&band.at(x, y), band.pitch, at(x, y));
                }
            }
        }
    }

    /// Four rows of a vector each.
    template <bool Fetch>
    SPANHEAP_INLINE static void move_words(std::uint32_t* wide, std::ptrdiff_t wide_pitch,
                                           std::uint32_t* narrow) {
        constexpr std::ptrdiff_t lane_stride = 4 * pitch * sizeof(std::uint32_t);
        std::array<bytes, 4> rows;
        SPANHEAP_UNROLL
        for (int i = 0; i < 4; ++i) {
            rows[static_cast<std::size_t>(i)] =
                Fetch ? load_any(wide + i * wide_pitch)
                      : load_lanes(reinterpret_cast<std::uint8_t*>(narrow + i * pitch), lane_stride);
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

    alignas(64) std::uint32_t pixels_[columns * pitch];
};

/// Draws strokes whose cells are far apart in memory, in groups that lie in one strip.
template <layout Layout, class Pixel, class Shape, class Sampler, class Shader, class Writer>
class crossing_painter {
    using strip_type = std::conditional_t<sizeof(Pixel) == 1, strip, rgba_strip>;
    /// A part of the surface, seen with the strokes as its columns.
    using band_type = linear_surface<layout::row_major, Pixel>;
    static constexpr int strip_width = sizeof(Pixel) == 1 ? width : rgba_strip::columns;
    static_assert(strip_type::band_height <= longest_line);
    using strokes = std::span<const stroke<Shape, Sampler, Shader>>;

public:
    SPANHEAP_INLINE crossing_painter(const linear_surface<Layout, Pixel>& screen, Writer write)
        : screen_(screen), write_(write), painter_(write) {}

    /// Returns false, and draws nothing, if strips would not repay.
    bool paint(strokes all) {
        const band_type lines{screen_.pixels, Layout == layout::row_major ? screen_.width : screen_.height,
                              Layout == layout::row_major ? screen_.height : screen_.width, screen_.pitch,
                              isa::scalar};
        const int setup_cells = setup_cells_on(lines);
        if (lines.width < strip_width || lines.height < tile_side || !detail::are_long(all, setup_cells)) {
            return false;
        }
        for (std::size_t first = 0, next = 0; first < all.size(); first = next) {
            const int left = detail::extent_of(all[first].shape).line & -strip_width;
            int begin = INT32_MAX;
            int end = 0;
            std::int64_t gain = 0;
            for (; next < all.size(); ++next) {
                const detail::line_extent cells = detail::extent_of(all[next].shape);
                if ((cells.line & -strip_width) != left) {
                    break;
                }
                if (cells.begin < cells.end) {
                    begin = min_of(begin, cells.begin);
                    end = max_of(end, cells.end);
                    gain += cells.end - cells.begin - setup_cells / (detail::is_tabled<Writer> ? 2 : 1);
                }
            }
            const strokes group = all.subspan(first, next - first);
            if (gain <= 0 || gain * tile_worth < std::int64_t{end - begin} * strip_width) {
                detail::scalar_strokes(screen_, group, write_);
                continue;
            }
            const int x = min_of(left, lines.width - strip_width);
            for (int top = begin & -tile_side; top < end; top += strip_type::band_height) {
                paint_band(
                    group, x, top,
                    lines.region(x, top, strip_width, min_of(lines.height - top, strip_type::band_height)));
            }
        }
        return true;
    }

private:
    static constexpr bool covers = std::same_as<Writer, opaque> && !detail::is_keyed<Shader>;
    /// How many cells can be moved to a strip and back for what each cell drawn there saves.
    static constexpr int tile_worth = detail::is_tabled<Writer> ? 4 : 8;

    /// What a stroke costs before its first cell.
    static int setup_cells_on(const band_type& lines) {
        // Unless they are magnified, as in a large frame, copied colours gain only by missing the cache less.
        constexpr bool only_copies = sizeof(Pixel) == 4 && covers && !std::same_as<Shader, tinted>;
        constexpr std::int64_t cached_pixels = 1 << 17;
        if (only_copies && std::int64_t{lines.width} * lines.height < cached_pixels) {
            return 128;
        }
        return detail::break_even_cells<Shape, Sampler, Shader, Writer>();
    }

    void paint_band(strokes group, int left, int top, const band_type& band) {
        tile_set touched = 0;
        std::array<tile_set, strip_width> covered{};
        for (const auto& call : group) {
            if (const auto [line, begin, end] = detail::extent_of(call.shape).within(top, band.height);
                begin < end) {
                touched |= tiles_between(begin, end + tile_side - 1);
                if constexpr (covers) {
                    covered[static_cast<std::size_t>(line - left)] |=
                        tiles_between(begin + tile_side - 1, end);
                }
            }
        }
        // A tile that is drawn over from edge to edge need not be fetched.
        tile_set overdrawn = touched;
        for (const tile_set tiles : covered) {
            overdrawn &= tiles;
        }
        strip_.fetch(band, touched & ~overdrawn);
        for (const auto& call : group) {
            const detail::line_extent whole = detail::extent_of(call.shape);
            if (const auto [line, begin, end] = whole.within(top, band.height); begin < end) {
                painter_.template paint<room::padded>(strip_.at(line - left, begin), call,
                                                      top + begin - whole.begin, end - begin);
            }
        }
        strip_.put_back(band, touched);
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
