// Checksums of video memory, and the checks that come before a mode is set.
#include "doom/pc.hpp"

namespace doom {
namespace {

constexpr auto crc_table = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; std::uint32_t& crc : table) {
        crc = byte++;
        for (int bit = 0; bit < 8; ++bit) {
            crc = crc >> 1 ^ (crc % 2 != 0 ? 0xedb8'8320 : 0);
        }
    }
    return table;
}();

} // namespace

std::uint32_t pc_platform::checksum(const screen& part) {
    constexpr int planes = screen::pixels_per_address;
    bytes row(static_cast<std::size_t>(part.width));
    std::uint32_t crc = UINT32_MAX;
    for (int y = 0; y < part.height; ++y) {
        for (int first = 0; first < std::min(planes, part.width); ++first) {
            // This selects the plane for the rest.
            row[static_cast<std::size_t>(first)] = part.read(first, y);
            vga::address at = part.address_of(first, y);
            for (auto x = static_cast<std::size_t>(first + planes); x < row.size(); x += planes) {
                row[x] = video_bus::load(++at);
            }
        }
        for (const std::uint8_t pixel : row) {
            crc = crc >> 8 ^ crc_table[(crc ^ pixel) & 0xff];
        }
    }
    return ~crc;
}

result<> set_vga_mode(std::uint8_t number) {
    constexpr std::uint32_t read_display_code = 0x1a;
    const dos::registers found = dos::call(dos::service::video, {.eax = read_display_code << 8});
    if (const std::uint32_t code = found.ebx & 0xff;
        (found.eax & 0xff) != read_display_code || (code != 7 && code != 8)) {
        return fail("this program needs a VGA card");
    }
    dos::change_video_mode({.eax = number});
    return {};
}

result<> require_geometry(const options& chosen, extent only) {
    return chosen.geometry.value_or(only) == only
               ? result<>{}
               : fail("-geometry: this program shows only %dx%d; DOOMVBE has other sizes", only.width,
                      only.height);
}

} // namespace doom
