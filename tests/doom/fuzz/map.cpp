// Fuzzes the map loader: the input is a map's ten lumps, each after its 16-bit size.
#include "wad/map.hpp"

#include "doom/fuzz/fuzzer.hpp"

namespace doom::test {

std::vector<bytes> seeds() {
    std::vector<bytes> inputs;
    for (const wad& level : {two_rooms(), two_rooms_extended()}) {
        bytes& input = inputs.emplace_back();
        for (const auto& [name, data] : std::span{level.lumps}.subspan(1)) {
            append_little(input, data.size(), 2);
            append(input, data);
        }
    }
    return inputs;
}

void exercise(const bytes& input) {
    static const catalog names = [] {
        archive iwad;
        require(bool{iwad.add_memory("iwad", small_iwad().file())});
        return *catalog::load(iwad);
    }();
    static wad level = two_rooms();
    byte_reader in{input};
    for (auto& [name, data] : std::span{level.lumps}.subspan(1)) {
        const byte_view lump = in.take(in.u16());
        data.assign(lump.begin(), lump.end());
    }
    archive wads;
    require(bool{wads.add_memory("input", level.file())});
    const auto loaded = load_map(wads, names, "MAP01");
    if (!loaded) {
        return;
    }
    for (const map_line& line : loaded->lines) {
        const scene::subsector& leaf = loaded->subsectors[subsector_at(loaded->level(), line.from)];
        for (const auto& segment :
             std::span{loaded->segments}.subspan(leaf.first_segment, leaf.segment_count)) {
            require(segment.side < loaded->sides.size() && segment.front < loaded->sectors.size());
            require(segment.back == scene::no_sector || segment.back < loaded->sectors.size());
        }
    }
    for (int y = 0; y < std::min(loaded->blocks.height, 16); ++y) {
        for (int x = 0; x < std::min(loaded->blocks.width, 16); ++x) {
            for (const std::uint32_t line : loaded->blocks.lines_in(x, y)) {
                require(line < loaded->lines.size());
            }
        }
    }
}

} // namespace doom::test
