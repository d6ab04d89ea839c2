// The Vulkan backend on a software device. Any message from the validation layers fails a test.
#include "support/catch.hpp"
#include "vulkan/chunks.hpp"
#include "vulkan/example/uploads.hpp"

#include <spanheap/heap/heap.hpp>

namespace {

/// Returns the number of messages, up to and including those about what was left undestroyed.
int complaints_about(auto work) {
    std::atomic<int> complaints = 0;
    work(vulkan::context{{.software = true, .complaints = &complaints}});
    return complaints;
}

TEST_CASE("A device that lags reads every slice as it was written, from a heap that is used again") {
    const bool always_flush = GENERATE(false, true);
    CHECK(0 == complaints_about([&](const vulkan::context& vk) {
              const auto report = stream_uploads(
                  vk, {.frames = 60, .slices_per_frame = 50, .always_flush = always_flush, .lagging = true});
              CHECK(report.wrong_words == 0);
              CHECK(report.words * 4 > 3 * report.committed);
          }));
}

TEST_CASE("Slices that retire a frame too soon are overwritten before the device reads them") {
    const vulkan::context vk{{.software = true}};
    CHECK(
        stream_uploads(vk, {.frames = 20, .slices_per_frame = 50, .lagging = true, .haste = 1}).wrong_words !=
        0);
}

TEST_CASE("A request past the device's limits fails cleanly") {
    CHECK(0 == complaints_about([](const vulkan::context& vk) {
              vulkan::chunks memory{vk.gpu, vk.device()};
              spanheap::heap heap{memory};
              CHECK(heap.allocate(std::uint64_t{1} << 40).error() == spanheap::errc::out_of_memory);
              const auto taken = heap.allocate(64);
              REQUIRE(taken);
              heap.free(*taken);
          }));
}

TEST_CASE("A flush covers whole atoms, even at the end of a chunk of an odd size") {
    CHECK(0 == complaints_about([](const vulkan::context& vk) {
              vulkan::chunks memory{vk.gpu, vk.device(), {.always_flush = true}};
              spanheap::heap heap{memory, spanheap::heap_options::fixed(5001)};
              const spanheap::slice all = *heap.allocate(5001);
              memory.flush({.data = all.data + 4999, .buffer = all.buffer, .offset = 4999, .size = 2});
              memory.invalidate(all);
              heap.free(all);
          }));
}

TEST_CASE("The synchronisation checks are on: two writes to one slice with no barrier draw a message") {
    CHECK(1 == complaints_about([](const vulkan::context& vk) {
              vulkan::chunks memory{vk.gpu, vk.device()};
              spanheap::heap heap{memory};
              const spanheap::slice twice = *heap.allocate(64);
              VkCommandBuffer commands = begin_commands(vk);
              for (const std::uint32_t word : {1U, 2U}) {
                  vkCmdFillBuffer(commands, vulkan::buffer_of(twice), twice.offset, twice.size, word);
              }
              heap.free(twice);
          }));
}

} // namespace
