// vulkan-stream: streams slices through a Vulkan device, and checks what it copied.
#include "vulkan/example/uploads.hpp"

#include <CLI/CLI.hpp>

#include <chrono>
#include <cinttypes>
#include <cstdio>

int main(int argc, char** argv) try {
    vulkan::upload_options options;
    bool software = false;
    bool validate = false;
    CLI::App app{
        "Streams slices of a heap through a Vulkan device, and checks what the device copied from them."};
    app.add_option("--frames", options.frames, "How many frames")
        ->check(CLI::Range(1, 100'000'000))
        ->capture_default_str();
    app.add_option("--slices", options.slices_per_frame, "Slices in each frame")
        ->check(CLI::Range(1, 100'000))
        ->capture_default_str();
    app.add_flag("--flush", options.always_flush, "Flush and invalidate even coherent memory");
    app.add_flag("--software", software, "Use a device that runs on the CPU");
    app.add_flag("--validate", validate, "Run the validation layers, and fail on any message");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    std::atomic<int> complaints = 0;
    vulkan::upload_report report;
    {
        const vulkan::context vk{{software, validate ? &complaints : nullptr}};
        const auto start = std::chrono::steady_clock::now();
        report = stream_uploads(vk, options);
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        std::printf("%s: %" PRIu64 " MiB through a heap of %" PRIu64 " MiB\n%.0f frames/s, %" PRIu64
                    " wrong words\n",
                    vk.name.c_str(), report.words * 4 >> 20, report.committed >> 20,
                    options.frames / seconds.count(), report.wrong_words);
    }
    return report.wrong_words == 0 && complaints == 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "vulkan-stream: %s\n", failure.what());
    return 1;
}
