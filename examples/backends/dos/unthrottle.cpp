// Preloaded into DOSBox, it makes the host's clock race, so that an emulated second takes no real one.
// The emulated machine counts its own cycles, and sees no difference.
#include <cstdint>

namespace {

std::uint32_t milliseconds;

} // namespace

extern "C" std::uint32_t SDL_GetTicks() {
    return milliseconds += 5;
}

extern "C" void SDL_Delay(std::uint32_t delay) {
    milliseconds += delay;
}
