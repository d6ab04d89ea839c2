// Random strokes of any policies, and the plain loop that says what they draw.
#pragma once

#include "draw/studio.hpp"

#include <cmath>
#include <cstring>

namespace test {

using namespace spanheap;

// The model. It reads the policies' members, and calls none of them.

inline std::size_t modulo(std::int64_t value, std::size_t size) {
    const auto divisor = static_cast<std::int64_t>(size);
    return static_cast<std::size_t>((value % divisor + divisor) % divisor);
}

template <int Bits>
std::int64_t model_place(basic_fixed<Bits> start, basic_fixed<Bits> step, int i) {
    return (start.raw() + std::int64_t{step.raw()} * i) >> Bits;
}

template <class Texel>
Texel model_texel(const auto& /*run*/, basic_solid<Texel> sample, int /*i*/) {
    return sample.texel;
}

template <class Texel>
Texel model_texel(const auto& run, basic_repeat<Texel> sample, int i) {
    return sample.texels[modulo(model_place(run.v, run.step, i), sample.texels.size())];
}

template <class Texel>
Texel model_texel(const auto& run, basic_clamped<Texel> sample, int i) {
    const std::int64_t row =
        std::clamp<std::int64_t>(model_place(run.v, run.step, i), 0, std::ssize(sample.texels) - 1);
    return sample.texels[static_cast<std::size_t>(row)];
}

template <int Bits>
std::array<std::int64_t, 2> model_point(const basic_span<Bits>& run, int i) {
    return {model_place(run.u, run.du, i), model_place(run.v, run.dv, i)};
}

inline std::array<std::int64_t, 2> model_point(const sloped_span& run, int i) {
    const int n = run.skipped + i;
    const int knot = n / 16 * 16;
    const auto w = [&](int at) { return run.w + at * run.dw; };
    const bool gentle = std::max(w(knot), w(knot + 16)) < 2 * std::min(w(knot), w(knot + 16));
    const auto axis = [&](std::int64_t start, std::int64_t step) {
        const auto quotient = [&](int at) {
            return (start + at * step) * 256 / std::max<std::int64_t>(w(at), 1);
        };
        return gentle ? (quotient(knot) * (knot + 16 - n) + quotient(knot + 16) * (n - knot)) >> 12
                      : quotient(n) >> 8;
    };
    return {axis(run.u, run.du), axis(run.v, run.dv)};
}

template <class Texel>
Texel model_texel(const auto& run, basic_sized_flat<Texel> sample, int i) {
    const auto [u, v] = model_point(run, i);
    const std::size_t across = std::size_t{1} << sample.width_bits;
    return sample.texels[modulo(v, sample.texels.size() / across) * across + modulo(u, across)];
}

std::uint8_t model_texel(const auto& run, exact_flat sample, int i) {
    return model_texel(run, sized_flat{sample.texels, 6, 6}, i);
}

inline std::uint8_t model_texel(const span& run, packed_flat sample, int i) {
    const auto pack = [](fixed u, fixed v) { return u.bits() >> 6 << 16 | (v.bits() >> 6 & 0xffff); };
    const std::uint32_t both = pack(run.u, run.v) + static_cast<std::uint32_t>(i) * pack(run.du, run.dv);
    return sample.texels[(both >> 10) % 64 * 64 + (both >> 26)];
}

/// Each byte is `of(a's, b's) / 255`, rounded, and at most 255.
inline std::uint32_t by_bytes(std::uint32_t a, std::uint32_t b, auto of) {
    std::uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        result |= std::min((of(a >> shift & 255, b >> shift & 255) + 127) / 255, 255U) << shift;
    }
    return result;
}

auto model_colour(unlit /*shade*/, auto texel) {
    return texel;
}

template <class Colour>
Colour model_colour(basic_lit<Colour> shade, std::uint8_t texel) {
    return shade.light->at(texel);
}

template <class Colour>
Colour model_colour(basic_translated<Colour> shade, std::uint8_t texel) {
    return shade.darken.light->at(shade.recolour.light->at(texel));
}

template <class Colour>
Colour model_colour(basic_brightmapped<Colour> shade, std::uint8_t texel) {
    return (shade.glows.light->at(texel) == 0 ? shade.lights.front() : shade.lights.back()).light->at(texel);
}

inline std::uint32_t model_colour(tinted shade, std::uint32_t texel) {
    return by_bytes(texel, shade.light, std::multiplies{});
}

template <class Writer, class Pixel>
Pixel model_write([[maybe_unused]] Writer write, [[maybe_unused]] Pixel under, [[maybe_unused]] Pixel over) {
    if constexpr (std::same_as<Writer, opaque>) {
        return over;
    } else if constexpr (std::same_as<Writer, shadow>) {
        return write.darken.light->at(under);
    } else if constexpr (std::same_as<Writer, translucent>) {
        return write.table->at(under).at(over);
    } else if constexpr (std::same_as<Writer, reverse_translucent>) {
        return write.table->at(over).at(under);
    } else if constexpr (std::same_as<Writer, additive>) {
        return by_bytes(under, over, [](auto a, auto b) { return (a + b) * 255; });
    } else if constexpr (std::same_as<Writer, source_alpha>) {
        return model_write(constant_alpha{static_cast<std::uint8_t>(over >> 24)}, under, over | 0xff000000);
    } else {
        return by_bytes(under, over,
                        [&](auto a, auto b) { return a * (255U - write.opacity) + b * write.opacity; });
    }
}

template <class Surface>
void model_cell(const Surface& screen, int x, int y, auto texel, auto shade, auto write) {
    if constexpr (requires { shade.key; }) {
        if (texel != shade.key) {
            model_cell(screen, x, y, texel, shade.shade, write);
        }
    } else {
        for (int i = x * Surface::pixel_width; i < std::min((x + 1) * Surface::pixel_width, screen.width);
             ++i) {
            screen.at(i, y) = model_write(write, screen.at(i, y), model_colour(shade, texel));
        }
    }
}

template <class Shape, class Sampler, class Shader>
void model_stroke(const auto& screen, const stroke<Shape, Sampler, Shader>& call, auto write) {
    const auto& [run, sample, shade] = call;
    if constexpr (span_shape<Shape>) {
        for (int x = run.left; x < run.right; ++x) {
            model_cell(screen, x, run.y, model_texel(run, sample, x - run.left), shade, write);
        }
    } else {
        for (int y = run.top; y < run.bottom; ++y) {
            model_cell(screen, run.x, y, model_texel(run, sample, y - run.top), shade, write);
        }
    }
}

/// Makes policies and shapes at random. All their memory touches a guard page.
class props {
public:
    explicit props(dice& random) : random_(random) {
        // A quarter of the texels, 8-bit and 32-bit, are the usual key, and a third of a brightmap is dark.
        for (const guarded* store : {&texels_, &tables_}) {
            const std::span<std::uint8_t> all = store->at_an_edge(capacity, random);
            for (std::size_t i = 0; i < all.size(); i += 4) {
                if (random.one_in(3)) {
                    std::memset(&all[i], 0, 4);
                }
            }
        }
    }

    template <class Policy>
    Policy make(int fraction_bits = 16) {
        fraction_bits_ = fraction_bits;
        return any(std::type_identity<Policy>{});
    }

    template <int Bits>
    basic_column<Bits> shape(std::type_identity<basic_column<Bits>>, int line, int begin, int end) {
        const int v =
            random_.one_in(4) ? random_.any_magnitude() : random_.between(-(1 << Bits), 100 << Bits);
        const basic_fixed<Bits> step = any_step<Bits>();
        return {line, begin, end, basic_fixed<Bits>::from_raw(v), random_.one_in(8) ? step : abs(step)};
    }

    template <int Bits>
    basic_span<Bits> shape(std::type_identity<basic_span<Bits>>, int line, int begin, int end) {
        // Round starts and steps take the line through the corners of texels, or just past them.
        const bool round = random_.one_in(3);
        const auto near_round = [&](basic_fixed<Bits> value, int places) {
            const int nudge = random_.between(-2, 2) / 2;
            return round ? (value >> (Bits - places) << (Bits - places)) + basic_fixed<Bits>::from_raw(nudge)
                         : value;
        };
        const auto start = [&] { return near_round(basic_fixed<Bits>::wrap(random_.bits()), 1); };
        return {line,
                begin,
                end,
                start(),
                start(),
                near_round(any_step<Bits>(), 4),
                near_round(any_step<Bits>(), 4)};
    }

    sloped_span shape(std::type_identity<sloped_span>, int line, int begin, int end) {
        const int skipped = random_.one_in(2) ? 0 : random_.between(0, 2000);
        const std::int64_t steps = std::max(end - begin, 0) + skipped + 16;
        const auto below = [&](std::int64_t bound) {
            return static_cast<std::int64_t>(std::uint64_t{random_.bits()} << 32 ^
                                             random_.bits() * 0x10001ULL) %
                   bound;
        };
        if (random_.one_in(2)) {
            // A level span, tilted a little or not at all, with `w` in the units of its coordinates.
            const span level = shape(std::type_identity<span>{}, line, begin, end);
            const std::int64_t w = 1 << 24;
            const auto times_w = [](fixed value) { return std::int64_t{value.raw() % (1 << 22)} * 256; };
            const std::int64_t dw = random_.one_in(2) ? 0 : below(w / steps) >> random_.between(0, 8);
            return {line,
                    begin,
                    end,
                    times_w(level.u),
                    times_w(level.v),
                    w,
                    times_w(level.du),
                    times_w(level.dv),
                    dw,
                    skipped};
        }
        // Some cross the horizon, and some have quotients of more than 32 bits.
        const std::int64_t top = sloped_span::limit >> (random_.one_in(2) ? 0 : random_.between(0, 20));
        const std::int64_t depth =
            std::max<std::int64_t>(top >> random_.between(4, random_.one_in(4) ? 44 : 14), 2);
        const std::int64_t w = random_.one_in(10) ? below(depth) : depth - 1;
        const std::int64_t dw = below(depth * random_.between(1, 4) / 2 / steps + 1);
        return {line, begin,  end, below(top), below(top), w, below(top / steps), below(top / steps),
                dw,   skipped};
    }

private:
    static constexpr std::size_t capacity = (1 << 17) + 4096;
    template <class Policy>
    using a = std::type_identity<Policy>;

    template <int Bits>
    basic_fixed<Bits> any_step() {
        const int one = 1 << Bits;
        return basic_fixed<Bits>::from_raw(random_.one_in(8) ? random_.any_magnitude()
                                           : random_.one_in(8)
                                               ? one * random_.between(-3, 3) / 3 + random_.between(-1, 1)
                                               : random_.between(-2 * one, 2 * one) >> random_.between(0, 5));
    }

    template <class Item>
    std::span<const Item> items(const guarded& store, int count) {
        const auto size = static_cast<std::size_t>(count);
        return {reinterpret_cast<const Item*>(store.at_an_edge(size * sizeof(Item), random_).data()), size};
    }

    template <class Table>
    const Table& table() {
        return items<Table>(tables_, 1)[0];
    }

    int any_height() { return random_.one_in(2) ? 1 << random_.between(0, 10) : random_.between(1, 300); }

    template <class Texel>
    basic_repeat<Texel> any(a<basic_repeat<Texel>>) {
        return {items<Texel>(texels_, any_height())};
    }
    template <class Texel>
    basic_clamped<Texel> any(a<basic_clamped<Texel>>) {
        return {items<Texel>(texels_, any_height())};
    }
    template <class Texel>
    basic_solid<Texel> any(a<basic_solid<Texel>>) {
        return {items<Texel>(texels_, any_height())[0]};
    }
    template <class Texel>
    basic_sized_flat<Texel> any(a<basic_sized_flat<Texel>>) {
        const int most = std::min(32 - fraction_bits_, 15);
        std::array bits{random_.between(0, most), 0};
        bits[1] = random_.between(0, std::min(most, 15 - bits[0]));
        const std::size_t first = random_.bits() % 2;
        return {items<Texel>(texels_, 1 << (bits[0] + bits[1])), bits[first], bits[1 - first]};
    }
    exact_flat any(a<exact_flat>) { return {items<std::uint8_t>(texels_, 4096).first<4096>()}; }
    packed_flat any(a<packed_flat>) { return {any(a<exact_flat>{})}; }

    template <class Colour>
    basic_lit<Colour> any(a<basic_lit<Colour>>) {
        return basic_lit{table<std::array<Colour, 256>>()};
    }
    template <class Colour>
    basic_translated<Colour> any(a<basic_translated<Colour>>) {
        return {table<colormap>(), table<std::array<Colour, 256>>()};
    }
    template <class Colour>
    basic_brightmapped<Colour> any(a<basic_brightmapped<Colour>>) {
        return {table<colormap>(), table<std::array<Colour, 256>>(), table<std::array<Colour, 256>>()};
    }
    tinted any(a<tinted>) { return {random_.bits()}; }
    template <class Shader>
    keyed<Shader> any(a<keyed<Shader>>) {
        return {any(a<Shader>{}), random_.one_in(4) ? random_.bits() % 3 * 128 : 0};
    }

    shadow any(a<shadow>) { return shadow{table<colormap>()}; }
    translucent any(a<translucent>) { return translucent{table<blend_table>()}; }
    reverse_translucent any(a<reverse_translucent>) { return reverse_translucent{table<blend_table>()}; }
    constant_alpha any(a<constant_alpha>) { return {static_cast<std::uint8_t>(random_.bits())}; }
    template <class Policy>
        requires std::is_empty_v<Policy>
    Policy any(a<Policy>) {
        return {};
    }

    dice& random_;
    int fraction_bits_ = 16;
    guarded texels_{capacity - 1, random_};
    guarded tables_{capacity - 1, random_};
};

/// Runs of neighbours that overlap, as walls and sprites do, among strays and empty strokes.
template <class Shape, class Sampler, class Shader>
auto random_strokes(props& made, dice& random, int lines, int length) {
    int fraction_bits = 12;
    if constexpr (!std::same_as<Shape, sloped_span>) {
        fraction_bits = decltype(Shape::v)::fraction_bits;
    }
    std::vector<stroke<Shape, Sampler, Shader>> strokes;
    for (int runs = random.between(0, 12); runs > 0; --runs) {
        const int begin = random.between(0, random.one_in(3) ? length : length / 8);
        const int end = length - random.between(0, random.one_in(3) ? length : length / 8);
        int line = random.one_in(4) ? 0 : random.between(0, lines - 1);
        stroke next{made.shape(std::type_identity<Shape>{}, line, begin, end),
                    made.make<Sampler>(fraction_bits), made.make<Shader>()};
        for (int left = random.one_in(3) ? 70 : 2; left > 0 && line < lines; --left) {
            strokes.push_back(next);
            line += random.one_in(16) ? 0 : 1;
            if constexpr (!span_shape<Shape>) {
                next.shape.x = line;
                next.shape.bottom = std::clamp(next.shape.bottom + random.between(-2, 2) / 2, 0, length);
            }
            if (span_shape<Shape> || random.one_in(4)) {
                next.shape = made.shape(std::type_identity<Shape>{}, line, begin, end);
            }
            next.sample = random.one_in(6) ? made.make<Sampler>(fraction_bits) : next.sample;
            next.shade = random.one_in(6) ? made.make<Shader>() : next.shade;
        }
        if (random.one_in(4)) {
            next.shape = made.shape(std::type_identity<Shape>{}, random.any_magnitude(), 0, 0);
            strokes.push_back(next);
        }
    }
    return strokes;
}

/// Draws a stroke by single calls: a span as two parts.
template <class Shape, class Sampler, class Shader>
void draw_alone(const auto& screen, const stroke<Shape, Sampler, Shader>& call, auto write) {
    if constexpr (span_shape<Shape>) {
        const int cells = std::max(call.shape.right - call.shape.left, 0) / 3;
        Shape start = call.shape;
        start.right = start.left + cells;
        for (const Shape& part : {without_first(cells, call.shape, call.sample), start}) {
            draw_span(screen, part, call.sample, call.shade, write);
        }
    } else {
        draw_column(screen, call.shape, call.sample, call.shade, write);
    }
}

template <class Surface, class Shape, class Sampler, class Shader, class Writer>
void check_strokes(std::uint32_t seed) {
    studio studio{seed};
    dice& random = studio.random;
    props made{random};
    for (int round = 0; round < 50; ++round) {
        CAPTURE(seed, round);
        // Some strokes are longer than the kernels' buffers.
        const int length = round % 10 == 0 ? random.between(990, 1060) : random.between(1, 200);
        const int lines = random.between(1, 80);
        const auto screen = span_shape<Shape> ? studio.surface<Surface>(length, lines)
                                              : studio.surface<Surface>(lines, length);
        const auto strokes = random_strokes<Shape, Sampler, Shader>(
            made, random, span_shape<Shape> ? lines : screen.cells_across(),
            span_shape<Shape> ? screen.cells_across() : length);
        const auto write = made.make<Writer>();
        const auto model = [&](const Surface& target) {
            for (const auto& call : strokes) {
                model_stroke(target, call, write);
            }
        };
        studio.check(screen, model, [&](const Surface& target) {
            if (round % 3 == 2) {
                for (const auto& call : strokes) {
                    draw_alone(target, call, write);
                }
            } else if constexpr (span_shape<Shape>) {
                draw_spans(target, strokes, write);
            } else {
                draw_columns(target, strokes, write);
            }
        });
    }
}

} // namespace test
