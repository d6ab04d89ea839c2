// The second half of a line: its colours meet the pixels that are there, through a writer.

SPANHEAP_INLINE bytes shade_vector(brightmapped shade, bytes texels) {
    const bytes dark = equal_pixels<std::uint8_t>(shade_vector(shade.glows, texels), splat(0));
    return select_by_top_bit(dark, shade_vector(shade.lights[0], texels),
                             shade_vector(shade.lights[1], texels));
}

/// The even bytes and the odd bytes of a vector, with room for a product in each.
struct byte_pairs {
    u16_lanes even;
    u16_lanes odd;

    SPANHEAP_INLINE static byte_pairs of(bytes vector) {
        return {as<u16_lanes>(vector) & 0xff, as<u16_lanes>(vector) >> 8};
    }

    /// To the nearest.
    [[nodiscard]] SPANHEAP_INLINE bytes over_255() const {
        const u16_lanes low = even + 128;
        const u16_lanes high = odd + 128;
        return as_bytes((low + (low >> 8)) >> 8 | ((high + (high >> 8)) & 0xff00));
    }
};

SPANHEAP_INLINE bytes shade_vector(tinted shade, bytes texels) {
    const byte_pairs a = byte_pairs::of(texels);
    const byte_pairs b = byte_pairs::of(splat_pixel(shade.light));
    return byte_pairs{a.even * b.even, a.odd * b.odd}.over_255();
}

SPANHEAP_INLINE bytes weighted_mean(bytes under, bytes over, u16_lanes opacity) {
    const byte_pairs a = byte_pairs::of(under);
    const byte_pairs b = byte_pairs::of(over);
    const u16_lanes rest = opacity ^ 255;
    return byte_pairs{a.even * rest + b.even * opacity, a.odd * rest + b.odd * opacity}.over_255();
}

SPANHEAP_INLINE bytes write_vector(opaque, bytes /*under*/, bytes over) {
    return over;
}

SPANHEAP_INLINE bytes write_vector(shadow write, bytes under, bytes /*over*/) {
    return shade_vector(write.darken, under);
}

SPANHEAP_INLINE bytes write_vector(constant_alpha write, bytes under, bytes over) {
    return weighted_mean(under, over, u16_lanes{} + write.opacity);
}

SPANHEAP_INLINE bytes write_vector(source_alpha, bytes under, bytes over) {
    const u32_lanes alpha = as<u32_lanes>(over) >> 24;
    return weighted_mean(under, as_bytes(as<u32_lanes>(over) | 0xff000000),
                         as<u16_lanes>(as_bytes(alpha | alpha << 16)));
}

SPANHEAP_INLINE bytes write_vector(additive, bytes under, bytes over) {
    return add_saturated(under, over);
}

/// The most pixels that are coloured at once.
inline constexpr int longest_line = 1008;

/// Room for a line, and for the vectors that run past its end.
template <class Item>
struct alignas(64) line_buffer {
    Item items[static_cast<std::size_t>(longest_line + 16 + 2 * width)];
};

/// One pixel for each cell of a line, in a `line_buffer`.
template <class Pixel>
struct stored_pixels {
    const Pixel* first;

    [[nodiscard]] SPANHEAP_INLINE bytes at(int i) const { return load_any(first + i); }
};

/// The same pixel for every cell.
template <class Pixel>
struct same_pixels {
    Pixel pixel;

    [[nodiscard]] SPANHEAP_INLINE bytes at(int /*i*/) const { return splat_pixel(pixel); }
};

struct no_holes {
    [[nodiscard]] SPANHEAP_INLINE static bytes keep(int /*i*/, bytes /*under*/, bytes drawn) { return drawn; }
};

/// The cells whose texel is the key.
template <class Pixel>
struct keyed_holes {
    const Pixel* texels;
    std::uint32_t key;

    [[nodiscard]] SPANHEAP_INLINE bytes keep(int i, bytes under, bytes drawn) const {
        const auto pixel = static_cast<Pixel>(key);
        const bytes matches = equal_pixels<Pixel>(load_any(texels + i), splat_pixel(pixel));
        return select_by_top_bit(matches & splat(pixel == key ? 0xff : 0), under, drawn);
    }
};

/// What the pixels from cell `i` on become.
SPANHEAP_INLINE bytes mixed(bytes under, int i, auto colours, auto holes, auto write) {
    return holes.keep(i, under, write_vector(write, under, colours.at(i)));
}

/// Draws `count` colours, at least one, on contiguous pixels.
template <room Room, class Pixel>
SPANHEAP_INLINE void mix_line(Pixel* to, int count, auto colours, auto holes, auto write) {
    constexpr int lanes = lanes_of<Pixel>;
    constexpr int size = sizeof(Pixel);
    if constexpr (Room == room::padded) {
        for (int i = 0;; i += lanes) {
            const bytes pixels = mixed(load_any(to + i), i, colours, holes, write);
            if (count - i <= lanes) {
                merge_first(reinterpret_cast<std::uint8_t*>(to + i), pixels, (count - i) * size);
                return;
            }
            store(to + i, pixels);
        }
    } else if (count < lanes) {
        auto* const first = reinterpret_cast<std::uint8_t*>(to);
        const int some = max_of(count, 1) * size;
        store_first(first, mixed(load_first(first, some), 0, colours, holes, write), some);
    } else {
        // The last vector overlaps the one before it, so it reads its pixels first.
        const int last = count - lanes;
        const bytes under_last = load_any(to + last);
        for (int i = 0; i < last; i += lanes) {
            store(to + i, mixed(load_any(to + i), i, colours, holes, write));
        }
        store(to + last, mixed(under_last, last, colours, holes, write));
    }
}

/// Stores where each pair of colours is in a blend table.
template <class Writer>
SPANHEAP_INLINE void store_pairs(std::uint16_t* to, bytes under, bytes over) {
    const bytes row = std::same_as<Writer, translucent> ? under : over;
    const bytes entry = std::same_as<Writer, translucent> ? over : under;
    store_lanes(reinterpret_cast<std::uint8_t*>(to), 32, interleave_low(entry, row));
    store_lanes(reinterpret_cast<std::uint8_t*>(to + 8), 32, interleave_high(entry, row));
}

/// Neighbouring indices share a load. Half of the bytes meet in a vector and half are stored singly, which
/// keeps more of the CPU busy.
template <int Count, class Index>
SPANHEAP_INLINE void look_up_group(std::uint8_t* to, const Index* indices, const std::uint8_t* table) {
    constexpr int bits = 8 * sizeof(Index);
    std::uint64_t loaded = 0;
    sixteen_bytes half{};
    SPANHEAP_UNROLL
    for (int k = 0; k < Count; ++k) {
        const int shift = k * bits % 64;
        if (shift == 0) {
            __builtin_memcpy(&loaded, indices + k, sizeof loaded);
        }
        const std::uint8_t found = table[static_cast<Index>(
            shift < 32 ? static_cast<std::uint32_t>(loaded) >> shift : loaded >> shift)];
        if (k < Count / 2) {
            half[k] = found;
        } else {
            to[k] = found;
        }
        if (k == Count / 2 - 1) {
            __builtin_memcpy(to, &half, Count / 2);
        }
    }
}

/// `to[i] = table[indices[i]]`, by plain loads: on Zen 3 a gather takes half as long again.
template <class Index>
SPANHEAP_INLINE void look_up(std::uint8_t* to, const Index* indices, int count, const std::uint8_t* table) {
    constexpr int group = 32 / sizeof(Index);
    if (count < group) {
        for (int i = 0; i < count; ++i) {
            to[i] = table[indices[i]];
        }
        return;
    }
    for (std::ptrdiff_t i = 0; i < count - group; i += group) {
        look_up_group<group>(to + i, indices + i, table);
    }
    look_up_group<group>(to + count - group, indices + count - group, table);
}

template <room Room, class Holes, class Writer>
SPANHEAP_INLINE void blend_line(std::uint8_t* to, int count, auto colours, Holes holes, Writer write) {
    line_buffer<std::uint16_t> pairs;
    if (Room == room::exact && count < width) {
        store_pairs<Writer>(pairs.items, load_first(to, count), colours.at(0));
    } else {
        const int last = Room == room::exact ? count - width : (count - 1) & -width;
        for (int i = 0; i < last; i += width) {
            store_pairs<Writer>(pairs.items + i, load(to + i), colours.at(i));
        }
        store_pairs<Writer>(pairs.items + last, load(to + last), colours.at(last));
    }
    const auto* const table = reinterpret_cast<const std::uint8_t*>(write.table);
    if constexpr (std::same_as<Holes, no_holes>) {
        look_up(to, pairs.items, count, table);
    } else {
        line_buffer<std::uint8_t> blended;
        look_up(blended.items, pairs.items, max_of(count, 1), table);
        mix_line<Room>(to, count, stored_pixels<std::uint8_t>{blended.items}, holes, opaque{});
    }
}

template <room Room, class Writer>
SPANHEAP_INLINE void write_line(auto* to, int count, auto colours, auto holes, Writer write) {
    if constexpr (detail::is_tabled<Writer>) {
        blend_line<Room>(to, count, colours, holes, write);
    } else {
        mix_line<Room>(to, count, colours, holes, write);
    }
}
