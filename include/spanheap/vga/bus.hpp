// The way to a video card: I/O ports and physical memory.
#pragma once

#include <spanheap/core/config.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

/// 1 where `flat_bus` exists.
#if defined(__GNUC__) && (defined(__i386__) || defined(__x86_64__))
#define SPANHEAP_X86_BUS 1
#else
#define SPANHEAP_X86_BUS 0
#endif

namespace spanheap::inline SPANHEAP_ABI::vga {

/// A place in the bus's memory, such as 0xa0000.
using address = std::uintptr_t;

/// A small handle, copied into every loop. Stores of several bytes are little-endian, and may be unaligned.
template <class Bus>
concept bus = std::semiregular<Bus> &&
              requires(const Bus& io, std::uint16_t port, address at, std::span<const std::uint8_t> bytes) {
                  { io.in(port) } -> std::same_as<std::uint8_t>;
                  io.out(port, std::uint8_t{});
                  io.out(port, std::uint16_t{});
                  { io.load(at) } -> std::same_as<std::uint8_t>;
                  io.store(at, std::uint8_t{});
                  io.store(at, std::uint16_t{});
                  io.store(at, std::uint32_t{});
                  io.copy(at, bytes);
              };

#if SPANHEAP_X86_BUS

/// The bus of a program that may use ports, and whose segments start at address 0.
struct flat_bus {
    [[nodiscard]] SPANHEAP_INLINE static std::uint8_t in(std::uint16_t port) noexcept {
        std::uint8_t value = 0;
        __asm__ volatile("in %1, %0" : "=a"(value) : "d"(port));
        return value;
    }

    SPANHEAP_INLINE static void out(std::uint16_t port, std::unsigned_integral auto value) noexcept {
        __asm__ volatile("out %0, %1" : : "a"(value), "d"(port));
    }

    [[nodiscard]] SPANHEAP_INLINE static std::uint8_t load(address at) noexcept {
        return *reinterpret_cast<volatile std::uint8_t*>(at); // NOLINT(performance-no-int-to-ptr)
    }

    template <std::unsigned_integral Value>
    SPANHEAP_INLINE static void store(address at, Value value) noexcept {
        struct [[gnu::packed, gnu::may_alias]] unaligned {
            Value bits;
        };
        reinterpret_cast<volatile unaligned*>(at)->bits = value; // NOLINT(performance-no-int-to-ptr)
    }

    SPANHEAP_INLINE static void copy(address at, std::span<const std::uint8_t> bytes) noexcept {
        const std::uint8_t* from = bytes.data();
        std::size_t fours = bytes.size() / 4;
        std::size_t rest = bytes.size() % 4;
        __asm__ volatile("rep movsl" : "+D"(at), "+S"(from), "+c"(fours) : : "memory");
        __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(rest) : : "memory");
    }
};

#endif

/// What has crossed a bus.
struct traffic {
    std::uint64_t port_writes = 0;
    std::uint64_t port_reads = 0;
    std::uint64_t bytes_written = 0;
    std::uint64_t bytes_read = 0;

    friend constexpr bool operator==(const traffic&, const traffic&) = default;
};

} // namespace spanheap::vga
