// How long this build's compiler takes over a file that only includes one header.
#include <benchmark/benchmark.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace {

bool compiles(const char* header) {
    const auto arguments =
        std::to_array<const char*>({COMPILER, "-std=c++20", "-O2", "-I", INCLUDE_FOLDER, "-include", header,
                                    "-xc++", "-c", "/dev/null", "-o", "/dev/null", nullptr});
    pid_t compiler = 0;
    int status = 0;
    return posix_spawn(&compiler, COMPILER, nullptr, nullptr, const_cast<char* const*>(arguments.data()),
                       environ) == 0 &&
           waitpid(compiler, &status, 0) == compiler && status == 0;
}

void include(benchmark::State& state, const char* header) {
    for ([[maybe_unused]] auto turn : state) {
        if (!compiles(header)) {
            state.SkipWithError("the compiler failed");
            break;
        }
    }
}

void by_the_clock(benchmark::internal::Benchmark* timing) {
    timing->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(include, drawers, "spanheap/draw/drawers.hpp")->Apply(by_the_clock);
BENCHMARK_CAPTURE(include, heap, "spanheap/heap/heap.hpp")->Apply(by_the_clock);
BENCHMARK_CAPTURE(include, renderer, "spanheap/scene/renderer.hpp")->Apply(by_the_clock);
BENCHMARK_CAPTURE(include, stream, "spanheap/stream/stream.hpp")->Apply(by_the_clock);

} // namespace
