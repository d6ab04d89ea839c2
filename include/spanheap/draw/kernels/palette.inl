// Palette indices to 32-bit colours.

/// Converts as many pixels as fill whole vectors, and returns how many that was.
inline int expand_vectors(target, const std::uint8_t* indices, const std::uint32_t* palette,
                          std::uint32_t* colours, int count) {
    constexpr int lanes = width / 4;
    int done = 0;
    for (; done + lanes <= count; done += lanes) {
        store(colours + done, gather(palette, indices + done));
    }
    return done;
}
