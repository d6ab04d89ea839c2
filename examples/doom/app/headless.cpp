// The clock, CRCs and screenshots of a desktop system.
#include "app/headless.hpp"

#include <zlib.h>

#include <chrono>
#include <thread>

namespace doom {
namespace {

void append_chunk(bytes& png, std::string_view type, byte_view data) {
    append_big(png, data.size(), 4);
    const std::size_t start = png.size();
    append(png, type);
    append(png, data);
    append_big(png, crc32_z(0, &png[start], png.size() - start), 4);
}

} // namespace

std::int64_t headless_platform::microseconds() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds{1};
}

void headless_platform::sleep(std::int64_t microseconds) {
    std::this_thread::sleep_for(std::chrono::microseconds{microseconds});
}

std::uint32_t headless_platform::checksum(const screen& part) {
    // zlib is much faster on one long run than on many short ones.
    const int rows_at_once = part.pitch == part.width ? part.height : 1;
    uLong crc = 0;
    for (int y = 0; y < part.height; y += rows_at_once) {
        crc = crc32_z(crc, &part.at(0, y), area_of(part.width, rows_at_once));
    }
    return static_cast<std::uint32_t>(crc);
}

// stb_image_write cannot write a palette, so the four chunks are made here.
result<> headless_platform::save_picture(const std::string& path, const screen& part,
                                         const palette& colours) {
    bytes rows;
    for (int y = 0; y < part.height; ++y) {
        rows.push_back(0); // No filter.
        append(rows, {&part.at(0, y), static_cast<std::size_t>(part.width)});
    }
    uLongf packed_size = compressBound(rows.size());
    bytes packed(packed_size);
    if (const int status = compress(packed.data(), &packed_size, rows.data(), rows.size()); status != Z_OK) {
        return fail("%s: %s", path.c_str(), zError(status));
    }

    bytes header;
    append_big(header, part.width, 4);
    append_big(header, part.height, 4);
    append(header, std::array<std::uint8_t, 5>{8 /* bits */, 3 /* paletted */});
    bytes png;
    append(png, "\x89PNG\r\n\x1a\n");
    append_chunk(png, "IHDR", header);
    append_chunk(png, "PLTE", colours);
    append_chunk(png, "IDAT", std::span{packed}.first(packed_size));
    append_chunk(png, "IEND", {});
    return write_file(path, png);
}

} // namespace doom
