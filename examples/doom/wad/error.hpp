// How the Doom example reports bad input: one line that names the cause.
#pragma once

#include <spanheap/core/result.hpp>

#include <string>

namespace doom {

struct error {
    std::string message;
};

template <class Value = void>
using result = spanheap::result<Value, error>;

/// Formats as printf does.
[[nodiscard, gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);

/// An error whose message is formatted as by printf.
[[nodiscard, gnu::cold, gnu::format(printf, 1, 2)]] error fail(const char* pattern, ...);

} // namespace doom
