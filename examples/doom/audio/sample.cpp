// Doom's sound format to WAV.
#include "audio/sample.hpp"

namespace doom {

result<bytes> playable_sample(bytes lump) {
    constexpr int doom_format = 3;
    constexpr int lowest_rate = 1000;
    constexpr std::size_t padding = 16;

    byte_reader in{lump};
    if (in.u16() != doom_format) {
        return lump;
    }
    const int rate = in.u16();
    byte_view samples = in.take(in.u32());
    if (in.overran()) {
        return fail("truncated: the sound is shorter than its header says");
    }
    if (rate < lowest_rate) {
        return fail("a sound of %d samples a second; the least is %d", rate, lowest_rate);
    }
    if (samples.size() > 2 * padding) {
        samples = samples.subspan(padding, samples.size() - 2 * padding);
    }

    bytes file;
    append(file, "RIFF");
    append_little(file, samples.size() + 36, 4);
    append(file, "WAVEfmt ");
    // The chunk's size; PCM; mono; samples and bytes a second; bytes and bits a sample.
    for (const auto& [value, size] :
         {std::pair{16, 4}, {1, 2}, {1, 2}, {rate, 4}, {rate, 4}, {1, 2}, {8, 2}}) {
        append_little(file, value, size);
    }
    append(file, "data");
    append_little(file, samples.size(), 4);
    append(file, samples);
    return file;
}

} // namespace doom
