// Words and numbers as people type them, whatever the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string_view>

namespace doom {

[[nodiscard]] constexpr char to_upper(char c) noexcept {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

/// Whether they differ in nothing but letter case.
[[nodiscard]] constexpr bool same_word(std::string_view a, std::string_view b) noexcept {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return to_upper(x) == to_upper(y); });
}

/// The decimal number that is all of `text`, if it is in that closed range.
template <class Integer>
[[nodiscard]] std::optional<Integer> number_in(std::string_view text, Integer lowest, Integer highest) {
    Integer number = 0;
    const char* const last = std::to_address(text.end());
    const auto [end, status] = std::from_chars(std::to_address(text.begin()), last, number);
    const bool valid = status == std::errc{} && end == last && number >= lowest && number <= highest;
    return valid ? std::optional{number} : std::nullopt;
}

} // namespace doom
