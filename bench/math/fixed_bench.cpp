// Fixed point beside the out-of-line functions of classic ports. Items are operations.
#include "race.hpp"

#include <spanheap/math/fixed.hpp>
#include <spanheap/simd/divide.hpp>

#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

using namespace spanheap;

namespace {

SPANHEAP_NOINLINE fixed classic_multiply(fixed a, fixed b) {
    return fixed::wrap(std::int64_t{a.raw()} * b.raw() >> 16);
}

SPANHEAP_NOINLINE fixed classic_divide(fixed a, fixed b) {
    if (std::abs(a.raw()) >> 14 >= std::abs(b.raw())) {
        return (a.raw() ^ b.raw()) < 0 ? fixed::lowest() : fixed::highest();
    }
    return fixed::wrap((std::int64_t{a.raw()} << 16) / b.raw());
}

/// Distances on a map, from 1 to 4096 of either sign, so that no rule saturates.
std::vector<fixed> distances(std::uint32_t seed) {
    std::mt19937 random{seed};
    std::vector<fixed> values(2048);
    for (fixed& value : values) {
        value = fixed::from_raw(std::uniform_int_distribution{1 << 16, 1 << 28}(random)) *
                (random() % 2 == 0 ? 1 : -1);
    }
    return values;
}

auto each_pair(auto operation) {
    return [operation](const std::vector<fixed>& a, const std::vector<fixed>& b, std::vector<fixed>& out) {
        std::transform(a.begin(), a.end(), b.begin(), out.begin(), operation);
    };
}

template <auto Classic>
void race_pairs(benchmark::State& state, auto ours) {
    const std::vector<fixed> a = distances(1);
    const std::vector<fixed> b = distances(2);
    std::vector<fixed> expected(a.size());
    std::vector<fixed> found(a.size());
    bench::race(
        state, static_cast<double>(a.size()),
        [&] { each_pair([](fixed x, fixed y) { return Classic(x, y); })(a, b, expected); },
        [&] { ours(a, b, found); });
    if (found != expected) {
        state.SkipWithError("the results differ");
    }
}

void multiply(benchmark::State& state) {
    race_pairs<classic_multiply>(state, each_pair(std::multiplies{}));
}

void divide(benchmark::State& state) {
    race_pairs<classic_divide>(state, each_pair(std::divides{}));
}

void divide_as_doom(benchmark::State& state) {
    race_pairs<classic_divide>(state, each_pair([](fixed a, fixed b) { return doom_divide(a, b); }));
}

BENCHMARK(multiply)->Name("math/multiply");
BENCHMARK(divide)->Name("math/divide");
BENCHMARK(divide_as_doom)->Name("math/doom_divide");

[[maybe_unused]] const bool registered = [] {
    bench::register_each_isa("math/divide_each", [](benchmark::State& state, isa kernels) {
        race_pairs<classic_divide>(
            state, [&](const auto& a, const auto& b, auto& out) { divide_each(a, b, out, kernels); });
    });
    return true;
}();

} // namespace
