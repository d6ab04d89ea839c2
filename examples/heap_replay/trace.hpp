// Reads the lines of an allocation trace.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace heap_replay {

enum class verb { alloc, free, retire, frame };

/// One line of a trace.
struct event {
    std::uint64_t line = 0;
    verb action = verb::frame;
    std::string id;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
};

/// A line that makes no sense. The message starts with its number.
struct bad_line : std::runtime_error {
    bad_line(std::uint64_t line, const std::string& cause);
};

/// A word of the trace, made fit for a message.
[[nodiscard]] std::string quote(std::string_view word);

class trace_reader {
public:
    explicit trace_reader(std::istream& input);

    /// The next event, or none at the end. Throws `bad_line`.
    std::optional<event> next();

private:
    bool read_line();

    std::streambuf& input_;
    std::string text_;
    std::uint64_t line_ = 0;
};

} // namespace heap_replay
