// CRCs and PNGs through zlib. stb_image_write cannot write a palette, so the four chunks are made here.
#include "app/capture.hpp"

#include "game/trace.hpp"

#include <zlib.h>

namespace doom {
namespace {

byte_view row_of(const screen& pixels, int y) {
    return {&pixels.at(0, y), static_cast<std::size_t>(pixels.width)};
}

void append_chunk(bytes& png, std::string_view type, byte_view data) {
    append_big(png, data.size(), 4);
    const std::size_t start = png.size();
    append(png, type);
    append(png, data);
    append_big(png, crc32_z(0, &png[start], png.size() - start), 4);
}

std::string crc_or_dash(const screen& pixels) {
    return pixels.pixels != nullptr ? crc_of(pixels) : "-";
}

} // namespace

std::string crc_of(const screen& pixels) {
    // zlib is much faster on one long run than on many short ones.
    const int rows_at_once = pixels.pitch == pixels.width ? pixels.height : 1;
    uLong crc = 0;
    for (int y = 0; y < pixels.height; y += rows_at_once) {
        crc = crc32_z(crc, &pixels.at(0, y), static_cast<std::size_t>(pixels.width * rows_at_once));
    }
    return format("%08lx", crc);
}

result<> save_png(const std::string& path, const screen& pixels, const palette& colours) {
    bytes rows;
    for (int y = 0; y < pixels.height; ++y) {
        rows.push_back(0); // No filter.
        append(rows, row_of(pixels, y));
    }
    uLongf packed_size = compressBound(rows.size());
    bytes packed(packed_size);
    if (const int status = compress(packed.data(), &packed_size, rows.data(), rows.size()); status != Z_OK) {
        return fail("%s: %s", path.c_str(), zError(status));
    }

    bytes header;
    append_big(header, pixels.width, 4);
    append_big(header, pixels.height, 4);
    append(header, std::array<std::uint8_t, 5>{8 /* bits */, 3 /* paletted */});
    bytes png;
    append(png, "\x89PNG\r\n\x1a\n");
    append_chunk(png, "IHDR", header);
    append_chunk(png, "PLTE", colours);
    append_chunk(png, "IDAT", std::span{packed}.first(packed_size));
    append_chunk(png, "IEND", {});
    return write_file(path, png);
}

result<trace_file> trace_file::create(const std::string& path) {
    auto file = open_file(path, "w");
    if (!file) {
        return file.error();
    }
    std::fprintf(file->get(), "%s\tcrc_view\tcrc_bar\tpalette\tfuzzpos\n", std::string{trace_header}.c_str());
    return trace_file{std::move(*file), path};
}

void trace_file::add(const finished_tic& tic) {
    std::fprintf(file_.get(), "%s\t%s\t%s\t%zu\t%d\n", trace_row(tic.played).c_str(),
                 crc_or_dash(tic.level.view).c_str(), crc_or_dash(tic.level.bar).c_str(), tic.palette_number,
                 tic.fuzz_phase);
}

} // namespace doom
