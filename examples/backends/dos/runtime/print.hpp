// The part of printf that the Doom example uses: %s %c %d %u %x, with l, ll and z, widths, 0, - and .*
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdarg>
#include <cstdint>
#include <string_view>

namespace dos {

/// Hands each character to `put`.
void print(auto put, const char* pattern, std::va_list arguments) {
    for (; *pattern != '\0'; ++pattern) {
        const bool is_plain = *pattern != '%';
        pattern += is_plain ? 0 : 1;
        if (is_plain || *pattern == '%') {
            put(*pattern);
            continue;
        }
        const bool to_left = *pattern == '-';
        pattern += to_left ? 1 : 0;
        const char filler = *pattern == '0' ? '0' : ' ';
        std::size_t width = 0;
        for (; *pattern >= '0' && *pattern <= '9'; ++pattern) {
            width = 10 * width + static_cast<std::size_t>(*pattern - '0');
        }
        std::size_t longest = SIZE_MAX;
        if (*pattern == '.') {
            longest = static_cast<std::size_t>(va_arg(arguments, int));
            pattern += 2;
        }
        std::size_t size = sizeof(int);
        for (bool again = false; *pattern == 'l' || *pattern == 'z'; ++pattern, again = true) {
            size = again ? sizeof(long long) : sizeof(long);
        }

        std::array<char, 24> digits{};
        std::string_view text{digits.data(), 1};
        const auto spell = [&](auto number, int base) {
            text = {digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr};
        };
        if (*pattern == 's') {
            const char* const first = va_arg(arguments, const char*);
            std::size_t length = 0;
            while (length < longest && first[length] != '\0') {
                ++length;
            }
            text = {first, length};
        } else if (*pattern == 'c') {
            digits[0] = static_cast<char>(va_arg(arguments, int));
        } else if (*pattern == 'd') {
            spell(size > sizeof(int) ? va_arg(arguments, long long) : va_arg(arguments, int), 10);
        } else {
            spell(size > sizeof(int) ? va_arg(arguments, unsigned long long) : va_arg(arguments, unsigned),
                  *pattern == 'x' ? 16 : 10);
        }

        std::size_t padding = width - std::min(width, text.size());
        if (filler == '0' && text.starts_with('-')) {
            put('-');
            text.remove_prefix(1);
        }
        for (; padding > 0 && !to_left; --padding) {
            put(filler);
        }
        std::for_each(text.begin(), text.end(), put);
        for (; padding > 0; --padding) {
            put(' ');
        }
    }
}

} // namespace dos
