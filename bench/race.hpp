// Times a primitive and its classic loop by turns, so that their ratio holds on a noisy machine.
#pragma once

#include <spanheap/simd/isa.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>

namespace bench {

inline double seconds_of(auto&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    benchmark::ClobberMemory();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Both sides do `items` items of work. The counters come from each side's best turn.
inline void race(benchmark::State& state, double items, auto&& classic, auto&& ours) {
    double best_classic = 1e9;
    double best_ours = 1e9;
    for ([[maybe_unused]] auto turn : state) {
        best_classic = std::min(best_classic, seconds_of(classic));
        best_ours = std::min(best_ours, seconds_of(ours));
    }
    state.counters["classic_ns"] = best_classic * 1e9 / items;
    state.counters["ns"] = best_ours * 1e9 / items;
    state.counters["speedup"] = best_classic / best_ours;
}

/// Registers `run(state, kernels)` as NAME/ISA for each kernel set of this CPU.
inline void register_each_isa(const std::string& name, auto run) {
    for (const spanheap::isa kernels : spanheap::all_isas) {
        if (is_supported(kernels)) {
            benchmark::RegisterBenchmark((name + '/').append(name_of(kernels)).c_str(), run, kernels)
                ->MinTime(0.3)
                ->Unit(benchmark::kMicrosecond);
        }
    }
}

} // namespace bench
