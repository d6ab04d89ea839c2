// The syntax of a trace.
#include "trace.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <istream>
#include <limits>
#include <vector>

namespace heap_replay {
namespace {

constexpr std::size_t longest_line = 1 << 20;

struct form {
    std::string_view name;
    verb action;
    std::size_t least_words;
    std::size_t most_words;
    std::string_view usage;
};

constexpr std::array forms{
    form{"alloc", verb::alloc, 3, 4, "alloc ID SIZE [ALIGN]"},
    form{"free", verb::free, 2, 2, "free ID"},
    form{"retire", verb::retire, 2, 2, "retire ID"},
    form{"frame", verb::frame, 1, 1, "frame"},
};

/// The words before any comment. A byte order mark may start any line of traces that were joined.
std::vector<std::string_view> words_of(std::string_view text) {
    constexpr std::string_view blanks = " \t\v\f";
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text = text.substr(0, text.find('#'));
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::vector<std::string_view> words;
    for (auto start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
        const auto end = text.find_first_of(blanks, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(blanks, end);
    }
    return words;
}

bool equals_in_any_case(std::string_view word, std::string_view lower) {
    return std::ranges::equal(word, lower, {}, [](unsigned char letter) { return std::tolower(letter); });
}

/// A number too large to hold saturates, and the heap then refuses it like any other.
std::uint64_t number(std::string_view word, std::string_view role, std::uint64_t line) {
    const bool hexadecimal = word.size() > 2 && equals_in_any_case(word.substr(0, 2), "0x");
    const char* const end = word.data() + word.size();
    std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
    if (std::from_chars(word.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10).ptr != end) {
        throw bad_line{line, std::string{role} + ' ' + quote(word) +
                                 " is not a whole number of bytes, such as 4096 or 0x1000"};
    }
    return value;
}

event parse(const std::vector<std::string_view>& words, std::uint64_t line) {
    const auto* match = std::ranges::find_if(
        forms, [&](const form& each) { return equals_in_any_case(words[0], each.name); });
    if (match == forms.end()) {
        throw bad_line{line, quote(words[0]) + " is not alloc, free, retire or frame"};
    }
    if (words.size() < match->least_words || words.size() > match->most_words) {
        throw bad_line{line, "expected " + quote(match->usage)};
    }
    return {.line = line,
            .action = match->action,
            .id = std::string{words.size() > 1 ? words[1] : ""},
            .size = words.size() > 2 ? number(words[2], "the size", line) : 0,
            .alignment = words.size() > 3 ? number(words[3], "the alignment", line) : 1};
}

} // namespace

bad_line::bad_line(std::uint64_t line, const std::string& cause)
    : std::runtime_error{"line " + std::to_string(line) + ": " + cause} {}

std::string quote(std::string_view word) {
    constexpr std::size_t longest = 40;
    std::string shown{word.substr(0, longest)};
    std::ranges::replace_if(shown, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
    return '\'' + shown + (word.size() > longest ? "...'" : "'");
}

trace_reader::trace_reader(std::istream& input) : input_(*input.rdbuf()) {}

std::optional<event> trace_reader::next() {
    while (read_line()) {
        if (const auto words = words_of(text_); !words.empty()) {
            return parse(words, line_);
        }
    }
    return std::nullopt;
}

bool trace_reader::read_line() {
    constexpr int end = std::char_traits<char>::eof();
    text_.clear();
    ++line_;
    int letter = input_.sbumpc();
    for (; letter != end && letter != '\n' && letter != '\r'; letter = input_.sbumpc()) {
        if (letter == 0) {
            throw bad_line{line_, "it holds a zero byte, so the file is binary or UTF-16; save it as UTF-8"};
        }
        if (text_.size() == longest_line) {
            throw bad_line{line_, "it is longer than 1 MiB"};
        }
        text_.push_back(static_cast<char>(letter));
    }
    if (letter == '\r' && input_.sgetc() == '\n') {
        input_.sbumpc();
    }
    return letter != end || !text_.empty();
}

} // namespace heap_replay
