// Doom's picture format.
#include "wad/picture.hpp"

namespace doom {
namespace {

constexpr int end_of_column = 0xff;

result<> read_column(byte_reader in, std::vector<spanheap::post>& posts, std::size_t& steps) {
    int top = -1;
    for (int offset = in.u8(); offset != end_of_column; offset = in.u8()) {
        top = offset <= top ? top + offset : offset;
        const std::size_t length = in.u8();
        in.skip(1);
        const byte_view texels = in.take(length);
        in.skip(1);
        if (in.overran()) {
            return fail("truncated: a column runs past the end of the picture");
        }
        if (top > picture::max_side || ++steps > picture::max_posts) {
            return fail("passes the limit of %zu posts, down to row %d", picture::max_posts,
                        picture::max_side);
        }
        if (!texels.empty()) {
            posts.push_back({top, texels});
        }
    }
    return {};
}

} // namespace

result<picture> picture::decode(bytes lump) {
    if (as_text(lump).starts_with("\x89PNG")) {
        return fail("a PNG image; only Doom's own picture format is read");
    }
    picture decoded;
    decoded.texels = std::move(lump);
    byte_reader in{decoded.texels};
    const int width = in.i16();
    const int height = in.i16();
    decoded.view.height = height;
    decoded.view.origin_x = in.i16();
    decoded.view.origin_y = in.i16();
    if (width < 0 || width > max_side || height < 0 || height > max_side) {
        return fail("a picture of %dx%d; the limit is %dx%d", width, height, max_side, max_side);
    }
    const auto columns = static_cast<std::size_t>(width);
    if (in.overran() || columns > in.remaining() / 4) {
        return fail("truncated: too short for a picture's header");
    }
    decoded.column_starts.reserve(columns + 1);
    decoded.posts.reserve(columns);
    std::size_t steps = 0;
    for (std::size_t x = 0; x < columns; ++x) {
        if (const auto read = read_column(byte_reader{decoded.texels, in.u32()}, decoded.posts, steps);
            !read) {
            return read.error();
        }
        decoded.column_starts.push_back(static_cast<std::uint32_t>(decoded.posts.size()));
    }
    decoded.seal();
    return decoded;
}

} // namespace doom
