// Fuzzes directories, texture lists and composition: the input is a PWAD.
#include "doom/fuzz/fuzzer.hpp"
#include "wad/graphics.hpp"

namespace doom::test {

std::vector<bytes> seeds() {
    return {small_pictures().file(),
            wad{{{"FF_START", {}}, {"NEW", {1}}, {"F_END", {}}, {"PLAYPAL", {}}}}.file()};
}

void exercise(const bytes& input) {
    static const bytes iwad = small_iwad().file();
    archive wads;
    if (!wads.add_memory("iwad", iwad) || !wads.add_memory("input", input)) {
        return;
    }
    const auto names = catalog::load(wads);
    auto cache = names ? graphics::load(wads, *names, 4096) : names.error();
    if (!cache) {
        return;
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(names->textures().size(), 8); ++i) {
        cache->begin_frame();
        const auto id = static_cast<scene::texture_id>(i);
        require(!cache->wall(id).empty() && cache->masked(id).width > 0);
        for (const spanheap::texel_column column : cache->wall(id)) {
            require(!bytes(column.begin(), column.end()).empty() &&
                    column.size() <= scene::max_texture_height);
        }
    }
    require(cache->flat(static_cast<scene::flat_id>(names->flats().size() - 1)).data() != nullptr);
    for (const scene::sprite_frame& frame : names->find_sprite("TROO")) {
        require(cache->sprite(frame.images[7].patch).width >= 0);
    }
}

} // namespace doom::test
