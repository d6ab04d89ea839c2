// libFuzzer's entry points. Each target includes this once, and defines the two functions below.
#pragma once

#include "doom/wad_builder.hpp"

#include <cstdlib>

namespace doom::test {

/// Valid inputs to start from, so that no corpus needs keeping.
std::vector<bytes> seeds();
void exercise(const bytes& input);

inline void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

} // namespace doom::test

// NOLINTBEGIN(misc-definitions-in-headers): libFuzzer finds them by name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned random) {
    static const std::vector<doom::bytes> seeds = doom::test::seeds();
    const doom::bytes& seed = seeds[random % seeds.size()];
    if (size >= 4 || seed.size() > capacity) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    std::copy(seed.begin(), seed.end(), data);
    return seed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    doom::test::exercise({data, data + size});
    return 0;
}
// NOLINTEND(misc-definitions-in-headers)
