// What the column and span kernels share: coordinates for a vector of pixels, and shading.

inline constexpr int windows = width / window;

/// The top bytes of a ramp, for one vector of pixels after another.
template <int PixelWidth = 1>
class byte_ramp {
public:
    SPANHEAP_INLINE explicit byte_ramp(detail::ramp line)
        : stride_(splat_words(line.step * (width / PixelWidth))) {
        // Lane j of vector k is pixel 4 j + k, which is the order in which `top_bytes` packs.
        const words first =
            splat_words(line.start) + word_indices() * splat_words(line.step * (4 / PixelWidth));
        const words step = splat_words(line.step);
        pixels_[0] = first;
        SPANHEAP_UNROLL
        for (std::size_t k = 1; k < 4; ++k) {
            pixels_[k] = k % PixelWidth == 0 ? pixels_[k - 1] + step : pixels_[k - 1];
        }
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
    std::array<words, 4> pixels_;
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
    bytes pixels;
    for (;; count -= width, to += width) {
        pixels = source.next();
        if (count <= width) {
            break;
        }
        store(to, pixels);
    }
    if constexpr (Room == room::padded) {
        merge_first(to, pixels, count);
    } else {
        store_first(to, pixels, count);
    }
}
