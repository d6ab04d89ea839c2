// Small WADs, built in memory for the tests and the fuzzers.
#pragma once

#include "wad/bytes.hpp"

#include <variant>

namespace doom::test {

/// A 16-bit number or an 8-letter name: what the records of a WAD are made of.
using field = std::variant<int, const char*>;

inline bytes record(std::initializer_list<field> fields) {
    bytes out;
    for (const field& value : fields) {
        if (const int* number = std::get_if<int>(&value)) {
            append_little(out, *number, 2);
        } else {
            const std::size_t start = out.size();
            append(out, std::get<const char*>(value));
            out.resize(start + 8);
        }
    }
    return out;
}

inline bytes join(std::initializer_list<bytes> parts) {
    bytes out;
    for (const bytes& part : parts) {
        append(out, part);
    }
    return out;
}

inline bytes text(std::string_view letters) {
    return {letters.begin(), letters.end()};
}

/// Overwrites the 16-bit number at a byte offset.
inline void poke(bytes& data, std::size_t offset, int value) {
    data.at(offset) = static_cast<std::uint8_t>(value);
    data.at(offset + 1) = static_cast<std::uint8_t>(value >> 8);
}

struct wad {
    std::vector<std::pair<const char*, bytes>> lumps;

    /// The first lump of that name, which must be there.
    bytes& operator[](std::string_view name) {
        return std::find_if(lumps.begin(), lumps.end(), [&](auto& lump) { return lump.first == name; })
            ->second;
    }

    [[nodiscard]] bytes file() const {
        bytes contents;
        bytes directory;
        for (const auto& [name, data] : lumps) {
            append_little(directory, 12 + contents.size(), 4);
            append_little(directory, data.size(), 4);
            append(directory, record({name}));
            append(contents, data);
        }
        bytes header = text("PWAD");
        append_little(header, lumps.size(), 4);
        append_little(header, 12 + contents.size(), 4);
        return join({header, contents, directory});
    }
};

struct stored_post {
    std::uint8_t offset = 0;
    bytes texels;
};

/// A picture whose columns all have the same posts.
inline bytes patch(int width, int height, std::initializer_list<stored_post> posts) {
    bytes out = record({width, height, 0, 0});
    for (int x = 0; x < width; ++x) {
        append_little(out, 8 + 4 * width, 4);
    }
    for (const stored_post& post : posts) {
        append(out,
               join({{post.offset, static_cast<std::uint8_t>(post.texels.size()), 0}, post.texels, {0}}));
    }
    out.push_back(0xff);
    return out;
}

/// Each part is an x, a y and a number in PNAMES.
inline bytes texture(const char* name, int width, int height,
                     std::initializer_list<std::array<int, 3>> parts) {
    bytes out = record({name, 0, 0, width, height, 0, 0, static_cast<int>(parts.size())});
    for (const auto& [x, y, number] : parts) {
        append(out, record({x, y, number, 0, 0}));
    }
    return out;
}

inline bytes texture_list(std::initializer_list<bytes> textures) {
    bytes out;
    append_little(out, textures.size(), 4);
    for (std::size_t offset = 4 + 4 * textures.size(); const bytes& entry : textures) {
        append_little(out, offset, 4);
        offset += entry.size();
    }
    return join({out, join(textures)});
}

/// Textures and sprites, with no flats or palettes.
inline wad small_pictures() {
    return {{{"PNAMES", record({2, 0, "solid", "HOLES"})},
             {"TEXTURE1", texture_list({texture("UNUSED", 2, 4, {}), texture("WALL", 2, 4, {{0, 0, 0}}),
                                        texture("GRATE", 2, 8, {{0, 3, 1}}),
                                        texture("MIXED", 7, 8, {{0, -1, 0}, {1, 2, 1}})})},
             {"SOLID", patch(2, 4, {{0, {1, 2, 3, 4}}})},
             {"HOLES", patch(2, 6, {{1, {5, 6}}, {5, {7}}})},
             {"S_START", {}},
             {"TROOA0", patch(1, 1, {{0, {10}}})},
             {"TROOC1", patch(1, 1, {{0, {11}}})},
             {"TROOC2C8", patch(1, 1, {{0, {12}}})},
             {"S_END", {}}}};
}

/// Everything that the catalog and the graphics need.
inline wad small_iwad() {
    wad iwad = small_pictures();
    iwad.lumps.insert(iwad.lumps.end(), {{"PLAYPAL", bytes(768, 1)},
                                         {"COLORMAP", bytes(std::size_t{34} * 256, 2)},
                                         {"F_START", {}},
                                         {"FLOOR", bytes(4096, 20)},
                                         {"SOLID", bytes(4096, 21)},
                                         {"F_SKY1", bytes(4096, 22)},
                                         {"F_END", {}}});
    return iwad;
}

/// The node of `two_rooms`, without its children.
inline bytes partition() {
    return record({0, 0, 0, 256, 256, 0, 0, 256, 256, 0, -256, 0});
}

/// MAP01: two triangles that share line 0, which runs north from the origin.
inline wad two_rooms() {
    return {{{"MAP01", {}},
             {"THINGS", record({32, 64, 90, 1, 7})},
             {"LINEDEFS", join({record({0, 1, 4, 11, 5, 0, 1}), record({1, 2, 1, 0, 0, 2, -1}),
                                record({2, 0, 1, 0, 0, 2, -1}), record({0, 3, 1, 0, 0, 3, -1}),
                                record({3, 1, 1, 0, 0, 3, -1})})},
             {"SIDEDEFS", join({record({0, 0, "-", "-", "grate", 0}), record({0, 0, "-", "-", "-", 1}),
                                record({8, -4, "-", "-", "Wall", 0}), record({0, 0, "-", "-", "WALL", 1})})},
             {"VERTEXES", record({0, 0, 0, 256, 256, 0, -256, 0})},
             {"SEGS", join({record({0, 1, 0x4000, 0, 0, 0}), record({1, 2, 0xe000, 1, 0, 0}),
                            record({2, 0, 0x8000, 2, 0, 0}), record({1, 0, 0xc000, 0, 1, 0}),
                            record({0, 3, 0x8000, 3, 0, 0}), record({3, 1, 0x2000, 4, 0, 0})})},
             {"SSECTORS", record({3, 0, 3, 3})},
             {"NODES", join({partition(), record({0x8000, 0x8001})})},
             {"SECTORS", record({0, 128, "floor", "F_SKY1", 160, 9, 5, 16, 96, "FLOOR", "FLOOR", 255, 0, 0})},
             {"REJECT", {0b0010}},
             {"BLOCKMAP", record({-256, 0, 2, 1, 6, 10, 0, 3, 4, -1, 0, 1, 2, -1})}}};
}

/// The same map with XNOD nodes, which split line 2 in the middle.
inline wad two_rooms_extended() {
    const auto segment = [](int from, int to, int line, std::uint8_t face) {
        return join({record({from, 0, to, 0, line}), {face}});
    };
    wad map = two_rooms();
    map["SEGS"].clear();
    map["SSECTORS"].clear();
    map["NODES"] = join({text("XNOD"), record({4, 0, 1, 0, 0, 128, 0, 0}), record({2, 0, 4, 0, 3, 0}),
                         record({7, 0}), segment(0, 1, 0, 0), segment(1, 2, 1, 0), segment(2, 4, 2, 0),
                         segment(4, 0, 2, 0), segment(1, 0, 0, 1), segment(0, 3, 3, 0), segment(3, 1, 4, 0),
                         record({1, 0}), partition(), record({0, 0x8000, 1, 0x8000})});
    return map;
}

/// A MUS lump with those events.
inline bytes score(const bytes& events) {
    return join({text("MUS\x1a"), record({static_cast<int>(events.size()), 16, 1, 0, 0, 0}), events});
}

} // namespace doom::test
