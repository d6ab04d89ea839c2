// Strokes of any of the library's policies. Each is a line of cells, which is coloured in a buffer and then
// written: straight to the surface where its cells are neighbours in memory, and else by way of a strip.

/// Draws parts of the strokes of one batch on contiguous pixels.
template <class Pixel, class Shape, class Sampler, class Shader, class Writer>
class line_painter {
public:
    using stroke_type = stroke<Shape, Sampler, Shader>;

    SPANHEAP_INLINE explicit line_painter(Writer write) : write_(write) {}

    /// Draws `count` cells, from one up to `longest_line`, after the stroke's first `skipped`.
    template <room Room>
    void paint(Pixel* to, const stroke_type& call, int skipped, int count) {
        const auto& [shape, sample, shade] = call;
        if constexpr (detail::one_of<Sampler, solid, rgba_solid>) {
            if (!detail::hides(shade, sample.texel)) {
                write_line<Room>(to, count, same_pixels<Pixel>{detail::without_key(shade)(sample.texel)},
                                 no_holes{}, write_);
            }
        } else if constexpr (detail::is_keyed<Shader>) {
            colour(call, skipped, count);
            const auto key = static_cast<Pixel>(shade.key);
            const stored_pixels<Pixel> colours{line_.colours.items};
            if (key == shade.key) {
                write_line<Room>(to, count, colours, keyed_holes<Pixel>{line_.texels.items, key}, write_);
            } else {
                write_line<Room>(to, count, colours, no_holes{}, write_);
            }
        } else if constexpr (std::same_as<Writer, shadow>) {
            write_line<Room>(to, count, same_pixels<Pixel>{}, no_holes{}, write_);
        } else {
            colour(call, skipped, count);
            write_line<Room>(to, count, stored_pixels<Pixel>{line_.colours.items}, no_holes{}, write_);
        }
    }

private:
    SPANHEAP_INLINE void colour(const stroke_type& call, int skipped, int count) {
        if constexpr (!span_shape<Shape>) {
            // Most columns of a magnified sprite are the same as the last.
            const stroke_type* const last = std::exchange(last_, &call);
            if (last != nullptr && last->shape.v == call.shape.v &&
                last->sample.texels.data() == call.sample.texels.data() &&
                last->shape.step == call.shape.step &&
                last->sample.texels.size() == call.sample.texels.size() && last->shade == call.shade &&
                skipped == skipped_ && count <= count_) {
                return;
            }
            skipped_ = skipped;
            count_ = count;
        }
        source_.colour(line_, call.shape, call.sample, call.shade, skipped, count);
    }

    static auto source_for() {
        if constexpr (span_shape<Shape>) {
            return std::type_identity<flat_source<Pixel, Shader>>{};
        } else if constexpr (sizeof(Pixel) == 1) {
            return std::type_identity<paletted_column_source<decltype(Shape::v)::fraction_bits, Shader>>{};
        } else {
            return std::type_identity<rgba_column_source<decltype(Shape::v)::fraction_bits, Shader>>{};
        }
    }

    Writer write_;
    const stroke_type* last_ = nullptr;
    int skipped_ = 0;
    int count_ = 0;
    typename decltype(source_for())::type source_;
    shaded_line<Pixel, Shader> line_;
};

/// A cached copy of some neighbouring lines whose cells are far apart in memory, transposed so that they are
/// contiguous. It holds one band of their length, and moves it in tiles of `tile_side` cells.
template <class Pixel>
class line_strip {
public:
    static constexpr int lines = sizeof(Pixel) == 1 ? width : 16;
    static constexpr int band_length = longest_line<Pixel>;
    /// The part of the surface that the strip stands for, with the lines as its columns.
    using band = linear_surface<layout::row_major, Pixel>;

    /// The tiles from the one that holds the first cell, up to the one that holds the last, as bits.
    SPANHEAP_INLINE static std::uint64_t tiles_between(int first, int last) {
        return ((std::uint64_t{1} << last / tile_side) - 1) & ~std::uint64_t{0} << first / tile_side;
    }

    [[nodiscard]] SPANHEAP_INLINE Pixel* at(int line, int cell) {
        return pixels_ + line * pitch + tile_side + cell;
    }

    /// Copies to the strip if `Fetch`, and else back.
    template <bool Fetch>
    void move(const band screen, std::uint64_t tiles) {
        for (; tiles != 0; tiles &= tiles - 1) {
            const int y = min_of(trailing_zeros(tiles) * tile_side, screen.height - tile_side);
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

    void paint(strokes all) {
        const typename strip_type::band lines{
            screen_.pixels, Layout == layout::row_major ? screen_.width : screen_.height,
            Layout == layout::row_major ? screen_.height : screen_.width, screen_.pitch, isa::scalar};
        const bool fits = lines.width >= strip_type::lines && lines.height >= tile_side;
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
            if (!fits || gain <= 0 || gain * tile_worth < std::int64_t{end - begin} * strip_type::lines) {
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
    }

private:
    /// What a stroke costs before its first cell, and how many cells can be moved to a strip and back for
    /// what each cell drawn there saves.
    static constexpr int setup_cells = 16;
    static constexpr int tile_worth = 6;

    void paint_band(strokes group, int left, int top, const typename strip_type::band& band) {
        constexpr bool covers = std::same_as<Writer, opaque> && !detail::is_keyed<Shader>;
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
bool line_batch(target, const linear_surface<Layout, Pixel>& screen,
                std::span<const stroke<Shape, Sampler, Shader>> strokes, Writer write) {
    if constexpr (span_shape<Shape> == (Layout == layout::row_major)) {
        line_painter<Pixel, Shape, Sampler, Shader, Writer> painter{write};
        for (const auto& call : strokes) {
            const auto [line, begin, end] = detail::extent_of(call.shape);
            if (std::int64_t{end} - begin < detail::fewest_vector_cells) {
                detail::scalar_stroke(screen, call.shape, call.sample, call.shade, write);
                continue;
            }
            for (int cell = begin; cell < end; cell += longest_line<Pixel>) {
                painter.template paint<room::exact>(screen.pixels + line * screen.pitch + cell, call,
                                                    cell - begin, min_of(end - cell, longest_line<Pixel>));
            }
        }
    } else {
        crossing_painter<Layout, Pixel, Shape, Sampler, Shader, Writer>{screen, write}.paint(strokes);
    }
    return true;
}
