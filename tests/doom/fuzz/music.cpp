// Fuzzes the readers of music and sound effects.
#include "audio/music.hpp"

#include "audio/sample.hpp"
#include "doom/fuzz/fuzzer.hpp"

namespace doom::test {

std::vector<bytes> seeds() {
    return {score({0x40, 0, 30, 0x90, 0xbc, 100, 0x81, 0, 0x20, 128, 0x30, 11, 0x00, 60, 0x60}),
            join({record({3, 11025, 40, 0}), bytes(40, 128)})};
}

void exercise(const bytes& input) {
    const auto music = playable_music(input);
    require(!music || *music == input || as_text(*music).starts_with("MThd"));
    const auto sample = playable_sample(input);
    require(!sample || *sample == input || as_text(*sample).starts_with("RIFF"));
}

} // namespace doom::test
