// result<T> and the assertion hook.
#include "support/catch.hpp"

#include <memory>
#include <stdexcept>

#define SPANHEAP_CHECKED 1
#define SPANHEAP_ASSERTION_FAILED(message, file, line) throw std::logic_error(message)
#include <spanheap/core/result.hpp>

using spanheap::errc;
using spanheap::result;

TEST_CASE("a result holds a value or an error") {
    result<std::unique_ptr<int>> good = std::make_unique<int>(7);
    REQUIRE(good);
    const std::unique_ptr<int> taken = *std::move(good);
    CHECK(*taken == 7);

    const result<int> bad = errc::invalid_size;
    REQUIRE_FALSE(bad);
    CHECK(name_of(bad.error()) == "invalid_size");

    CHECK(result<void>{});
    CHECK(result<void>{errc::would_block}.error() == errc::would_block);
}

TEST_CASE("asking a result for what it lacks reaches the program's own hook") {
    CHECK_THROWS_WITH(*result<int>{errc::out_of_memory}, "the result holds no value");
    CHECK_THROWS_WITH(result<int>{1}.error(), "the result holds no error");
}
