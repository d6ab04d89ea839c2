// What checked mode reports. It is a program of its own, since these settings hold for a whole program.
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

std::string leak_report;

/// A leak is found in a destructor, which cannot throw.
void (*const report)(std::string_view) = [](std::string_view message) {
    if (!message.starts_with("leak")) {
        throw std::logic_error{std::string{message.substr(0, message.find(':'))}};
    }
    leak_report = message;
};

} // namespace

#define SPANHEAP_CHECKED 1
#define SPANHEAP_ASSERTION_FAILED(message, file, line) report(message)

#include "support/catch.hpp"

#include <spanheap/heap/heap.hpp>

TEST_CASE("Checked mode names each misuse of a slice") {
    spanheap::heap heap;
    spanheap::heap other;
    spanheap::heap_cache cache{heap};
    const spanheap::slice first = *cache.allocate(100);
    const spanheap::slice twin = *other.allocate(100);
    CHECK_THROWS_WITH(cache.free(twin), "foreign slice");

    cache.free(first);
    CHECK_THROWS_WITH(cache.free(first), "double free");
    CHECK_THROWS_WITH(heap.retire(first, 1), "double free");

    const spanheap::slice second = *cache.allocate(100);
    REQUIRE(second.offset == first.offset);
    CHECK_THROWS_WITH(heap.free(first), "stale slice");

    cache.retire(second, 1);
    CHECK_THROWS_WITH(cache.free(second), "double free");
    CHECK(heap.validate());
    other.free(twin);
}

TEST_CASE("Checked mode reports live slices as leaks, but not retired ones") {
    {
        spanheap::heap heap;
        heap.retire(*heap.allocate(100), 1);
    }
    CHECK(leak_report.empty());
    CHECK(spanheap::heap{}.allocate(100));
    CHECK(leak_report == "leak: the heap is destroyed while slices are live");
}
