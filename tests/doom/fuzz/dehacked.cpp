// Fuzzes the DEHACKED reader.
#include "game/dehacked.hpp"

#include "doom/fuzz/fuzzer.hpp"

namespace doom::test {

std::vector<bytes> seeds() {
    return {text("Patch File for DeHackEd v3.0\r\nDoom version = 19\n# A note\nFrame 47\nDuration = 4\n"
                 "Sprite subnumber = 32773\n\nThing 1 (Player)\nHit points = 5\n\nText 3 4\nabcdefg\n"
                 "[PARS]\npar 1 2 30\npar 7 120\n\n[STRINGS]\nGOTARMOR = One\\n\\\n   two\n")};
}

void exercise(const bytes& input) {
    const auto patch = read_dehacked(as_text(input));
    require(patch ? patch->frames.size() + patch->pars.size() <= input.size()
                  : !patch.error().message.empty());
}

} // namespace doom::test
