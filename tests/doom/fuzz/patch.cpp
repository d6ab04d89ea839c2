// Fuzzes the picture format.
#include "doom/fuzz/fuzzer.hpp"
#include "wad/picture.hpp"

namespace doom::test {

std::vector<bytes> seeds() {
    return {patch(3, 400, {{0, {1, 2}}, {254, {3}}, {46, {4, 5}}})};
}

void exercise(const bytes& input) {
    const auto decoded = picture::decode(input);
    for (int x = 0; decoded && x < decoded->view.width; ++x) {
        for (const spanheap::post& run : decoded->view.column(x)) {
            require(run.top >= 0 && run.top <= picture::max_side && !run.texels.empty());
            require(&run.texels.front() >= &decoded->texels.front() &&
                    &run.texels.back() <= &decoded->texels.back());
        }
    }
}

} // namespace doom::test
