// What the column and span kernels share: coordinates for a vector of pixels, and shading.

inline constexpr int windows = width / window;

/// A word for each pixel of a vector. Lane j of vector k is pixel 4 j + k, which is how `top_bytes` packs.
using pixel_words = std::array<words, 4>;

/// The cell that each lane's first pixel is in.
template <int PixelWidth>
SPANHEAP_INLINE words first_cells() {
    return word_indices() * (4 / PixelWidth);
}

/// The values of all the pixels, from those of each lane's first and the step from cell to cell.
template <int PixelWidth>
SPANHEAP_INLINE void spread(pixel_words& pixels, words first, words step) {
    pixels[0] = first;
    SPANHEAP_UNROLL
    for (std::size_t k = 1; k < 4; ++k) {
        pixels[k] = k % PixelWidth == 0 ? pixels[k - 1] + step : pixels[k - 1];
    }
}

/// The top bytes of a ramp, for one vector of pixels after another.
template <int PixelWidth = 1>
class byte_ramp {
public:
    SPANHEAP_INLINE explicit byte_ramp(detail::ramp line) {
        const words step = splat_words(line.step);
        spread<PixelWidth>(pixels_, splat_words(line.start) + first_cells<PixelWidth>() * step, step);
        stride_ = step * (width / PixelWidth);
    }

    SPANHEAP_INLINE bytes next() {
        const bytes tops = top_bytes(pixels_);
        SPANHEAP_UNROLL
        for (words& lanes : pixels_) {
            lanes = lanes + stride_;
        }
        return tops;
    }

private:
    pixel_words pixels_;
    words stride_;
};

SPANHEAP_INLINE bytes shade_vector(unlit, bytes texels) {
    return texels;
}

SPANHEAP_INLINE bytes shade_vector(lit shade, bytes texels) {
    return lookup_256(shade.light->data(), texels);
}

SPANHEAP_INLINE bytes shade_vector(translated shade, bytes texels) {
    return shade_vector(shade.darken, shade_vector(shade.recolour, texels));
}

/// Pixels of one colour.
struct plain_pixels {
    std::uint8_t colour;

    [[nodiscard]] SPANHEAP_INLINE bytes next() const { return splat(colour); }
};

/// Pixels that are already in padded memory.
struct copied_pixels {
    const std::uint8_t* from;

    SPANHEAP_INLINE bytes next() { return load(std::exchange(from, from + width)); }
};

/// Whether the memory after a run of pixels is the kernel's own, to read and write back.
enum class room : bool { exact, padded };

/// Stores `count` pixels, at least one, taking them from `source.next()`.
template <room Room>
SPANHEAP_INLINE void pour(std::uint8_t* to, int count, auto source) {
    bytes pixels = splat(0);
    bytes before;
    int rest = count;
    for (;; rest -= width, to += width) {
        before = pixels;
        pixels = source.next();
        if (rest <= width) {
            break;
        }
        store(to, pixels);
    }
    if constexpr (Room == room::padded) {
        merge_first(to, pixels, rest);
    } else if (rest == count) {
        store_first(to, pixels, rest);
    } else {
        store_last(to, before, pixels, rest);
    }
}
