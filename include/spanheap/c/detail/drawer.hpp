// The combinations of policies that have code of their own, and the choice among them at run time.
#pragma once

#include <spanheap/c/detail/general.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::c {

inline constexpr spanheap_style plain_style{};

/// A C array as its C++ twin, whose members are the same.
template <class Twin, class Item>
[[nodiscard]] std::span<const Twin> twins_of(const Item* items, std::size_t count) {
    static_assert(sizeof(Twin) == sizeof(Item) && alignof(Twin) == alignof(Item));
#ifdef __GNUC__
    // A link-time optimiser must not conclude from the types that the caller's stores go unread.
    __asm__ volatile("" : : "r"(items) : "memory");
#endif
    return {reinterpret_cast<const Twin*>(items), count};
}

/// One combination, with whatever vector kernels the C++ drawers have for it.
template <class Shape, class Surface, class Sampler, class Shader, class Writer = opaque>
struct drawer {
    using shape = Shape;
    using source = typename described<Shape>::source;
    using item = stroke<Shape, Sampler, Shader>;

    static constexpr unsigned code = described<Surface>::code + described<Sampler>::code +
                                     described<Shader>::code + described<Writer>::code;

    SPANHEAP_NOINLINE static void draw(const spanheap_surface& screen, const source& run,
                                       const spanheap_style& style) {
        const auto [outline, sample, shade] = stroke_of(run, style);
        if constexpr (std::same_as<Shape, column>) {
            draw_column(described<Surface>::from(screen), outline, sample, shade,
                        described<Writer>::from(style));
        } else {
            draw_span(described<Surface>::from(screen), outline, sample, shade,
                      described<Writer>::from(style));
        }
    }

    SPANHEAP_NOINLINE static void draw(const spanheap_surface& screen, std::span<const source> runs,
                                       const spanheap_style& style) {
        if (runs.empty()) {
            return; // The style's tables may be null.
        }
        if constexpr (is_twin) {
            draw_strokes(screen, twins_of<item>(runs.data(), runs.size()), style);
        } else {
            constexpr std::size_t most = 512;
            alignas(item) std::array<std::byte, most * sizeof(item)> room;
            auto* const strokes = reinterpret_cast<item*>(room.data());
            for (std::size_t count = 0; !runs.empty(); runs = runs.subspan(count)) {
                for (count = 0; count < min_of(runs.size(), most); ++count) {
                    ::new (strokes + count) item(stroke_of(runs[count], style));
                }
                draw_strokes(screen, {std::launder(strokes), count}, style);
            }
        }
    }

private:
    /// The C shapes are laid out as the commonest strokes are, so those need no copy.
    static constexpr bool is_twin = !std::same_as<Shape, sloped_span> &&
                                    detail::one_of<Shader, lit, rgba_lit> &&
                                    detail::one_of<Sampler, repeat, clamped, exact_flat, packed_flat>;

    SPANHEAP_INLINE static item stroke_of(const source& run, const spanheap_style& style) {
        return {described<Shape>::from(run), described<Sampler>::from(run, style),
                described<Shader>::from(run.light, style)};
    }

    static void draw_strokes(const spanheap_surface& screen, std::span<const item> strokes,
                             const spanheap_style& style) {
        if constexpr (std::same_as<Shape, column>) {
            draw_columns(described<Surface>::from(screen), strokes, described<Writer>::from(style));
        } else {
            draw_spans(described<Surface>::from(screen), strokes, described<Writer>::from(style));
        }
    }
};

/// Tries its drawers in order, and then the general ones.
template <class... Drawers>
struct drawer_set {
    /// `runs` is one C shape, or a span of them.
    template <class Shape>
    SPANHEAP_INLINE static void draw(const spanheap_surface& screen, const auto& runs,
                                     const spanheap_style* given) {
        const unsigned wanted = code::of(screen) + (given != nullptr ? code::of(*given) : 0);
        const spanheap_style& style = given != nullptr ? *given : plain_style;
        if (!(attempt<Shape, Drawers>(wanted, screen, runs, style) || ...)) [[unlikely]] {
            draw_otherwise<Shape>(screen, runs, style);
        }
    }

private:
    template <class Shape, class Drawer>
    SPANHEAP_INLINE static bool attempt([[maybe_unused]] unsigned wanted, const auto&... arguments) {
        if constexpr (std::same_as<Shape, typename Drawer::shape>) {
            if (wanted == Drawer::code) {
                Drawer::draw(arguments...);
                return true;
            }
        }
        return false;
    }

    template <class Shape>
    SPANHEAP_NOINLINE static void draw_otherwise(const spanheap_surface& screen,
                                                 const typename described<Shape>::source& run,
                                                 const spanheap_style& style) {
        draw_otherwise<Shape>(screen, std::span{&run, 1}, style);
    }

    template <class Shape>
    SPANHEAP_NOINLINE static void draw_otherwise(const spanheap_surface& screen,
                                                 std::span<const typename described<Shape>::source> runs,
                                                 const spanheap_style& style) {
        const bool repeats = style.sampling == SPANHEAP_REPEAT;
        if (std::same_as<Shape, column> || (!repeats && style.sampling != SPANHEAP_SOLID)) {
            draw_generally<Shape>(screen, runs, style);
            return;
        }
        // Those two are flats of a known size.
        spanheap_style sized = style;
        sized.sampling = SPANHEAP_SIZED;
        sized.width_bits = sized.height_bits = repeats ? 6 : 0;
        draw<Shape>(screen, runs, &sized);
    }
};

} // namespace spanheap::inline SPANHEAP_ABI::c
