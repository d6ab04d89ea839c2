// Strokes of any of the library's policies. Each is a line of cells, which is coloured in a buffer and then
// written. Here the cells are neighbours in memory; crossing.inl has the rest.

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
            write_line<Room>(to, count, stored_pixels<Pixel>{line_.colours.items},
                             keyed_holes<Pixel>{line_.texels.items, shade.key}, write_);
        } else if constexpr (std::same_as<Writer, shadow>) {
            write_line<Room>(to, count, same_pixels<Pixel>{}, no_holes{}, write_);
        } else if (sizeof(Pixel) == 4 && std::same_as<Writer, opaque> && count >= lanes_of<Pixel>) {
            source_.colour({to, line_.texels.items}, shape, sample, shade, skipped, count);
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
        source_.colour(line_.view(), call.shape, call.sample, call.shade, skipped, count);
    }

    static auto source_for() {
        if constexpr (std::same_as<Shape, sloped_span>) {
            return std::type_identity<slope_source<Pixel, Shader>>{};
        } else if constexpr (span_shape<Shape>) {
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
    line_storage<Pixel, Shader> line_;
};

template <layout Layout, class Pixel, class Shape, class Sampler, class Shader, class Writer>
    requires detail::runs_along<Shape, Layout>
bool line_batch(target, const linear_surface<Layout, Pixel>& surface,
                std::span<const stroke<Shape, Sampler, Shader>> strokes, Writer write) {
    const linear_surface<Layout, Pixel> screen = surface;
    line_painter<Pixel, Shape, Sampler, Shader, Writer> painter{write};
    for (const auto& call : strokes) {
        const auto [line, begin, end] = detail::extent_of(call.shape);
        if (detail::extent_of(call.shape).cells() <
            detail::break_even_cells<Shape, Sampler, Shader, Writer>()) {
            detail::scalar_stroke(screen, call.shape, call.sample, call.shade, write);
            continue;
        }
        for (int cell = begin; cell < end; cell += longest_line) {
            painter.template paint<room::exact>(screen.pixels + line * screen.pitch + cell, call,
                                                cell - begin, min_of(end - cell, longest_line));
        }
    }
    return true;
}
