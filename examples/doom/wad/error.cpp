// Formatting of messages, without iostreams.
#include "wad/error.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>

namespace doom {
namespace {

[[gnu::format(printf, 1, 0)]] std::string format_list(const char* pattern, std::va_list arguments) {
    std::va_list again;
    va_copy(again, arguments);
    std::string text(static_cast<std::size_t>(std::max(std::vsnprintf(nullptr, 0, pattern, again), 0)), '\0');
    va_end(again);
    std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
    return text;
}

} // namespace

std::string format(const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    std::string text = format_list(pattern, arguments);
    va_end(arguments);
    return text;
}

error fail(const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    error failure{format_list(pattern, arguments)};
    va_end(arguments);
    return failure;
}

void warn(const std::string& message) {
    std::fprintf(stderr, "doom: warning: %s\n", message.c_str());
}

void warn_of_all(std::span<const std::string> messages) {
    const std::size_t shown = std::min<std::size_t>(messages.size(), 20);
    std::for_each_n(messages.begin(), shown, warn);
    if (shown < messages.size()) {
        warn(format("and %zu more", messages.size() - shown));
    }
}

} // namespace doom
