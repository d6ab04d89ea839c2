// Sizes, alignments, retirement, the arena and statistics, on one thread.
#include "heap/support.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>

namespace spanheap::test {
namespace {

TEST_CASE("Each size gets the smallest class that holds it") {
    for (unsigned kind = 0; kind < detail::class_count; ++kind) {
        const std::uint32_t below = kind == 0 ? 0 : detail::class_sizes[kind - 1];
        CHECK(detail::class_reaching(below) == kind);
        CHECK(detail::class_reaching(detail::class_sizes[kind] - 1) == kind);
        CHECK(detail::class_sizes[kind] - below <= std::max(64U, below / 8));
    }
}

TEST_CASE("A fixed heap gives all of itself after many small slices") {
    const std::uint64_t size = GENERATE(11 * mib, std::uint64_t{1'000'003}, std::uint64_t{70'001});
    heap fixed{heap_options::fixed(size)};
    heap_cache cache{fixed};
    std::mt19937 random{1};
    std::vector<slice> small;
    while (const auto taken = cache.allocate(any_size(random, 3000))) {
        small.push_back(*taken);
    }
    std::shuffle(small.begin(), small.end(), random);
    free_all(cache, small);

    CHECK(outcome(cache.allocate(size + 1)) == "out_of_memory");
    const slice all = must(cache, size, 12);
    CHECK(all.offset == 0);
    CHECK(outcome(cache.allocate(1)) == "out_of_memory");
    cache.free(all);
}

TEST_CASE("In a small heap, each size class in use strands little") {
    heap small{heap_options::fixed(512 * kib)};
    heap_cache cache{small};
    std::vector<slice> slices;
    for (unsigned kind = 0; detail::class_sizes[kind] <= 8 * kib; ++kind) {
        slices.push_back(must(cache, detail::class_sizes[kind]));
    }
    free_all(cache, slices);
}

TEST_CASE("A heap smaller than a page still packs its slices") {
    heap tiny{heap_options::fixed(1000)};
    const auto slices = fill(tiny, 15, 64);
    CHECK(slices.back().offset == 14 * 64);
    CHECK(outcome(tiny.allocate(64)) == "out_of_memory");
    free_all(tiny, slices);
    tiny.free(must(tiny, 1000));
}

TEST_CASE("A claim of pages fails only if no free run is long enough") {
    constexpr std::size_t page_count = 5000;
    using page_map = detail::page_map<std_sync>;
    std::vector<std::atomic<std::uint64_t>> words(page_map::words_for(page_count) + 1);
    detail::word_supply<std_sync> supply{words.data()};
    page_map map{supply, page_count, {supply, 1}, 0};
    map.release({0, page_count});
    std::string model(page_count, '.');
    std::vector<detail::page_run> taken;
    std::mt19937 random{GENERATE(1U, 2U)};
    for (int step = 0; step < 20'000; ++step) {
        const auto pages = static_cast<std::size_t>(any_size(random, 900));
        const std::size_t stride = random() % 4 == 0 ? 1 + random() % 400 : 1;
        std::size_t fit = 0;
        while (fit + pages <= page_count && model.find('x', fit) < fit + pages) {
            fit = (model.find('x', fit) / stride + 1) * stride;
        }
        const auto run = map.claim({pages * 4 * kib, stride * 4 * kib}, page_count * 4 * kib);
        if (run.has_value() != (fit + pages <= page_count) ||
            (run &&
             (run->count() != pages || run->first % stride != 0 || model.find('x', run->first) < run->end))) {
            FAIL("step " << step << ": " << pages << " pages at a multiple of " << stride);
        }
        if (run) {
            model.replace(run->first, pages, pages, 'x');
            taken.push_back(*run);
        }
        if (!taken.empty() && (!run || random() % 2 == 0)) {
            std::swap(taken[random() % taken.size()], taken.back());
            map.release(taken.back());
            model.replace(taken.back().first, taken.back().count(), taken.back().count(), '.');
            taken.pop_back();
        }
    }
    CHECK(map.hints_hold());
}

TEST_CASE("Rounding up to a class causes no false failure") {
    heap fixed{heap_options::fixed(132 * kib)}; // The class above is 144 KiB.
    heap_cache cache{fixed};
    cache.free(must(cache, 132 * kib));
    cache.free(must(cache, 132 * kib, 12));
}

TEST_CASE("Bad sizes and alignments are errors that change nothing") {
    constexpr auto most = std::numeric_limits<std::uint64_t>::max();
    fake_backend backend;
    heap shared{backend};
    heap_cache cache{shared};
    frame_arena arena{cache};
    const auto check = [&](auto& allocator) {
        CHECK(outcome(allocator.allocate(0)) == "invalid_size");
        CHECK(outcome(allocator.allocate(most)) == "invalid_size");
        CHECK(outcome(allocator.allocate(most - 4095, 4096)) == "invalid_size");
        CHECK(outcome(allocator.allocate(max_request + 1)) == "invalid_size");
        CHECK(outcome(allocator.allocate(16, 0)) == "invalid_alignment");
        CHECK(outcome(allocator.allocate(16, most)) == "invalid_alignment");
        CHECK(outcome(allocator.allocate(16, most / 2 + 1)) == "invalid_alignment");
    };
    check(shared);
    check(cache);
    check(arena);
    CHECK(backend.asked.empty());

    cache.free(must(cache, 16));
    REQUIRE(arena.allocate(16));
    check(cache);
    check(arena);
    cache.free(slice{});
    shared.retire(slice{}, 1);
    CHECK(shared.validate());
}

TEST_CASE("Offsets are multiples of any alignment") {
    const std::uint64_t alignment = GENERATE(12U, 20U, 256U, 3072U, 4097U, 65536U, 3U << 20);
    heap shared;
    heap_cache cache{shared};
    occupancy model;
    std::vector<slice> slices{must(cache, 16)};
    model.add(slices[0]);
    for (const std::uint64_t size : {120U, 120U, 1U, 4096U, 40'000U, 1U << 20, 3U << 20}) {
        slices.push_back(must(cache, size, alignment));
        slices.back().buffer = slices.back().chunk;
        CHECK(slices.back().offset % alignment == 0);
        CHECK(model.add(slices.back()));
    }
    free_all(cache, slices);
}

TEST_CASE("A slice points at its offset in the mapping") {
    host_backend backend;
    heap shared{backend};
    const slice first = must(shared, 100);
    const slice second = must(shared, 5000, 12);
    CHECK(second.data - second.offset == first.data - first.offset);
    std::memset(second.data, 1, 5000);
    free_all(shared, {first, second});

    heap offsets;
    const auto unmapped = fill(offsets, 2, 100);
    CHECK(unmapped[1].data == nullptr);
    free_all(offsets, unmapped);
}

TEST_CASE("Offsets go past 4 GiB") {
    heap large{heap_options::fixed(6 * gib)};
    const std::vector slices{must(large, 5 * gib), must(large, 100, 12)};
    CHECK(slices[1].offset == 5 * gib + 4);
    CHECK(large.validate());
    free_all(large, slices);
}

TEST_CASE("Small slices merge as they are freed, so a large request finds its pages at once") {
    heap fixed{heap_options::fixed(32 * mib)};
    heap_cache cache{fixed};
    free_all(cache, fill(cache, 100'000, 256));
    const auto after = fixed.statistics();
    CHECK(after.cached <= 64 * 256);
    const slice large = must(cache, 24 * mib);
    CHECK(fixed.statistics().cached == after.cached);
    cache.free(large);
}

TEST_CASE("A retired slice comes back when its ticket completes, and no sooner") {
    const std::uint64_t size = GENERATE(4 * kib, 64 * kib, 2 * mib);
    heap fixed{heap_options::fixed(2 * size)};
    heap_cache cache{fixed};
    const auto slices = fill(cache, 2, size);
    cache.retire(slices[0], 7);
    fixed.retire(slices[1], 5);

    fixed.reclaim(4);
    CHECK(outcome(cache.allocate(size)) == "out_of_memory");
    fixed.reclaim(5);
    fixed.reclaim(1);
    CHECK(fixed.completed() == 5);
    const slice first = must(cache, size);
    CHECK(first.offset == slices[1].offset);
    CHECK(outcome(cache.allocate(size)) == "out_of_memory");
    fixed.complete(7);
    free_all(cache, {first, must(cache, size)});
}

TEST_CASE("Completed slices are used before the heap grows, even with no reclaim") {
    heap shared;
    heap_cache cache{shared};
    for (ticket frame = 1; frame <= 50; ++frame) {
        for (const slice& each : fill(cache, 256, 1000)) {
            cache.retire(each, frame);
        }
        shared.complete(frame);
    }
    CHECK(shared.statistics().committed == mib);
}

TEST_CASE("Large retired slices do not wait in an idle cache") {
    heap shared;
    heap_cache idle{shared};
    for (const slice& each : fill(shared, 20, mib)) {
        idle.retire(each, 1);
    }
    shared.reclaim(1);
    CHECK(shared.statistics().retired < 8 * mib);
    idle.flush();
    CHECK(shared.statistics().retired == 0);
}

TEST_CASE("Statistics say where each byte is") {
    heap shared;
    heap_cache cache{shared};
    const auto slices = fill(cache, 4, 60'000);
    const slice odd = must(cache, 2 * mib + 1);
    cache.free(slices[0]);
    cache.retire(slices[1], 1);

    const auto now = shared.statistics();
    constexpr std::uint64_t rounded = 60 * kib;
    CHECK(now.committed == 5 * mib);
    CHECK(now.live == 2 * rounded + 2 * mib + 4 * kib);
    CHECK(now.cached == rounded);
    CHECK(now.retired == rounded);
    CHECK(now.available == now.committed - now.live - 2 * rounded);
    const auto& its_class = *std::ranges::find(now.classes, rounded, &class_statistics::size);
    CHECK(std::vector{its_class.live, its_class.cached, its_class.retired} ==
          std::vector<std::uint64_t>{2, 1, 1});
    free_all(cache, {slices[2], slices[3], odd});
}

TEST_CASE("A cache keeps to its bound") {
    const std::uint64_t budget = GENERATE(4 * mib, 1 * gib);
    heap fixed{heap_options::fixed(budget)};
    heap_cache cache{fixed};
    std::mt19937 random{2};
    std::vector<slice> slices;
    while (const auto taken = cache.allocate(any_size(random, mib))) {
        slices.push_back(*taken);
    }
    free_all(cache, slices);
    const auto after = fixed.statistics();
    CHECK(after.cached <= std::min(budget / 4, 256 * mib));
    CHECK(after.cached <= std::max(2 * mib, budget / 16));
}

TEST_CASE("What one cache only frees reaches the cache that allocates") {
    heap shared;
    heap_cache producer{shared};
    heap_cache consumer{shared};
    for (int round = 0; round < 100; ++round) {
        free_all(consumer, fill(producer, 1000, 1000));
    }
    const auto after = shared.statistics();
    CHECK(after.committed <= 2 * mib);
    CHECK(after.live == 0);
    CHECK(shared.validate());
}

TEST_CASE("The arena's regions last until their frame completes") {
    fake_backend backend;
    heap shared{backend};
    heap_cache cache{shared};
    std::mt19937 random{3};
    occupancy model;
    std::vector<std::vector<region>> frames(201);
    std::uint64_t early_size = 0;
    {
        frame_arena arena{cache};
        for (std::size_t frame = 1; frame < frames.size(); ++frame) {
            bool sound = true;
            for (int count = 0; count < 100; ++count) {
                const std::uint64_t alignment = any_size(random, 512);
                const auto taken = arena.allocate(any_size(random, 64 * kib), alignment);
                sound = sound && taken && taken->offset % alignment == 0 && model.add(*taken) &&
                        taken->offset + taken->size <= backend.sizes[taken->buffer];
                frames[frame].push_back(taken ? *taken : region{});
            }
            REQUIRE(sound);
            arena.end_frame(frame);
            const std::size_t done = frame < 2 ? 0 : frame - 2;
            cache.reclaim(done);
            std::ranges::for_each(frames[done], [&](const region& each) { model.remove(each); });
            early_size = frame == 50 ? shared.statistics().committed : early_size;
        }
    }
    CHECK(shared.statistics().committed == early_size);
    CHECK(shared.statistics().live == 0);
    CHECK(shared.statistics().retired != 0);
}

TEST_CASE("The arena works in a heap that is smaller than its step") {
    host_backend backend;
    heap fixed{backend, heap_options::fixed(8 * kib)};
    heap_cache cache{fixed};
    frame_arena arena{cache};
    const auto first = arena.allocate(4 * kib);
    const auto second = arena.allocate(4 * kib);
    REQUIRE((first && second));
    CHECK(second->data == first->data + 4 * kib);
    CHECK(outcome(arena.allocate(1)) == "out_of_memory");
}

} // namespace
} // namespace spanheap::test
