// The stream and the queue on real threads. It also runs under ThreadSanitizer.
#include "stream/simulated_gpu.hpp"
#include "support/catch.hpp"

#include <array>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace {

using namespace spanheap::stream;

struct small {
    std::uint8_t number = 0;
};

struct large {
    std::array<std::uint64_t, 9> numbers{};
};

struct empty {};

using test_stream = command_stream<small, large, empty>;

/// Checks that commands arrive whole and numbered in order.
struct counter {
    std::uint64_t seen = 0;
    int wrong = 0;

    void operator()(small command) { wrong += command.number != static_cast<std::uint8_t>(seen++) ? 1 : 0; }
    void operator()(empty) { ++seen; }

    void operator()(const large& command) {
        wrong += std::ranges::count(command.numbers, seen++) != std::ssize(command.numbers) ? 1 : 0;
    }
};

void push_numbered(test_stream& stream, std::uint64_t number, std::uint64_t kind) {
    if (kind == 0) {
        stream.push(small{static_cast<std::uint8_t>(number)});
    } else if (kind == 1) {
        stream.push(empty{});
    } else {
        large command;
        command.numbers.fill(number);
        stream.push(command);
    }
}

std::thread consume_on_thread(test_stream& stream, counter& count) {
    return std::thread([&] {
        while (stream.consume(count)) {
        }
    });
}

/// Serves a queue while it lives.
template <class Queue>
class consumer_thread {
public:
    explicit consumer_thread(Queue& queue) : queue_(queue), thread_([&] { queue.serve(); }) {}

    ~consumer_thread() {
        queue_.close();
        thread_.join();
    }

private:
    Queue& queue_;
    std::thread thread_;
};

using test_queue = gpu_queue<simulation::gpu, simulation::draw>;

} // namespace

TEST_CASE("commands arrive whole and in order through a ring of any size, and closing loses none") {
    const auto options = GENERATE(stream_options{0, 0}, stream_options{1000, 101}, stream_options{});
    test_stream stream(options);
    counter count;
    std::thread consumer = consume_on_thread(stream, count);
    std::minstd_rand random(options.capacity + 1);
    constexpr std::uint64_t total = 5000;
    int early_returns = 0;
    for (std::uint64_t number = 0; number < total; ++number) {
        push_numbered(stream, number, random() % 3);
        if (random() % 100 == 0) {
            stream.wait(stream.publish());
            early_returns += count.seen != number + 1 ? 1 : 0;
        }
    }
    stream.close();
    consumer.join();
    CHECK(early_returns == 0);
    CHECK(count.seen == total);
    CHECK(count.wrong == 0);
    CHECK_FALSE(stream.consume(count));
}

TEST_CASE("a sequence number is passed when the commands before it have run") {
    test_stream stream;
    counter count;
    CHECK(stream.has_passed(stream.publish()));
    stream.push(small{0});
    const sequence first = stream.publish();
    CHECK(stream.publish() == first);
    stream.push(small{1});
    const sequence second = stream.publish();
    CHECK_FALSE(stream.has_passed(first));

    CHECK(stream.consume(count));
    CHECK(count.seen == 1);
    CHECK(stream.has_passed(first));
    CHECK_FALSE(stream.has_passed(second));
    CHECK(stream.waits().round_trips + stream.waits().stalls == 0);
}

TEST_CASE("after a command throws, the stream goes on with the next") {
    test_stream stream;
    counter count;
    stream.push(empty{});
    stream.push(small{0});
    stream.close();
    CHECK_THROWS(stream.consume([](const auto&) { throw std::runtime_error("lost"); }));
    CHECK(stream.consume(count));
    CHECK(count.seen == 1);
    CHECK(count.wrong == 0);
}

TEST_CASE("a sleeping consumer wakes for a round trip, which the stream counts") {
    test_stream stream;
    counter count;
    std::thread consumer = consume_on_thread(stream, count);
    for (std::uint64_t number = 0; number < 10; ++number) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        push_numbered(stream, number, 2);
        stream.finish();
        CHECK(count.seen == number + 1);
    }
    CHECK(stream.waits().round_trips == 10);
    stream.close();
    consumer.join();
}

TEST_CASE("every draw finds its bytes while the GPU lags by random amounts behind a command thread") {
    const auto seed = GENERATE(range(1U, 5U));
    simulation::gpu gpu({.eagerness = seed % 2 == 0 ? 0.02 : 0.3, .seed = seed});
    int draws = 0;
    {
        test_queue queue(gpu,
                         {.stream = {256U << seed, 128}, .frames_in_flight = seed, .frame_budget = 2000});
        const consumer_thread consumer(queue);
        simulation::random_game game(queue, seed);
        game.play(5000);
        CHECK(game.wrong_locks == 0);
        draws = game.draws;
    }
    CHECK(gpu.draws == draws);
    CHECK(gpu.wrong_draws == 0);
}

TEST_CASE("calls run on the consumer, and polling ends without any other call") {
    simulation::gpu gpu;
    test_queue queue(gpu);
    const consumer_thread consumer(queue);
    CHECK(queue.call([] { return std::this_thread::get_id(); }) != std::this_thread::get_id());
    const spanheap::ticket point = queue.fence();
    CHECK_FALSE(queue.poll(point));
    queue.call([&] { gpu.catch_up(); });
    while (!queue.poll(point)) {
        std::this_thread::yield();
    }
    CHECK(queue.waits().round_trips == 2);
}
