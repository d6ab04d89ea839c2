// The table of cameras, and its CRCs.
#include "app/views.hpp"

#include "app/headless.hpp"
#include "app/viewport.hpp"
#include "wad/map.hpp"

namespace doom {
namespace {

constexpr std::array<const char*, 5> camera_columns{"map", "x", "y", "viewz", "angle"};

/// Removes the first word of `text` and returns it, after any separators.
std::string_view take_word(std::string_view& text, std::string_view separators) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(word.size());
    return word;
}

result<camera_row> read_camera(std::string_view line) {
    std::array<std::int64_t, camera_columns.size()> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const bool is_map = i == 0;
        const bool is_angle = i == numbers.size() - 1;
        const auto number = number_in<std::int64_t>(take_word(line, " \t"), is_map ? 1 : INT32_MIN,
                                                    is_map     ? 99
                                                    : is_angle ? UINT32_MAX
                                                               : INT32_MAX);
        if (!number) {
            return fail("%s is missing, or not a whole number in range", camera_columns[i]);
        }
        numbers[i] = *number;
    }
    const auto [map, x, y, z, turn] = numbers;
    return camera_row{static_cast<int>(map),
                      {{fixed::wrap(x), fixed::wrap(y)},
                       fixed::wrap(z),
                       angle::from_raw(static_cast<std::uint32_t>(turn))}};
}

result<> check_header(std::string_view line) {
    for (const char* column : camera_columns) {
        if (!same_word(take_word(line, " \t"), column)) {
            return fail("the columns must start with map, x, y, viewz and angle, between tabs or spaces");
        }
    }
    return {};
}

result<> draw_views(std::span<const camera_row> rows, const options& chosen, assets& content) {
    headless_platform memory{chosen.geometry.value_or(scene::doom_frame), chosen.kernels, chosen.threads};
    graphics& art = *content.art;
    viewport port;
    map level;
    std::puts("map\tx\ty\tviewz\tangle\tcrc_view");
    for (int number = 1, loaded_map = 0; const auto& [map_number, eye] : rows) {
        if (std::exchange(loaded_map, map_number) != map_number) {
            const bool has_episodes = content.iwad != edition::doom2 && map_number >= 10;
            auto loaded =
                load_map(content.wads, content.names,
                         has_episodes ? map_name(map_number / 10, map_number % 10) : map_name(0, map_number));
            if (!loaded) {
                return loaded.error();
            }
            level = std::move(*loaded);
            warn_of_all(level.warnings);
        }
        art.begin_frame();
        // A camera outside the map leaves pixels undrawn, which must not depend on the row before.
        const video_page page = memory.next_page();
        canvas{page.pixels, art}.clear();
        const screen view = port.draw(page, chosen.view, art, level, eye);
        if (art.fault()) {
            return *art.fault();
        }
        std::printf("%d\t%d\t%d\t%d\t%u\t%08x\n", map_number, eye.position.x.raw(), eye.position.y.raw(),
                    eye.z.raw(), eye.facing.raw(), memory.checksum(view));
        if (chosen.shot && chosen.shot->number == number) {
            if (auto saved = memory.save_picture(chosen.shot->path, view, art.colors(0)); !saved) {
                return saved;
            }
        }
        ++number;
    }
    return {};
}

} // namespace

result<std::vector<camera_row>> read_cameras(std::string_view table) {
    if (table.starts_with("\xff\xfe") || table.starts_with("\xfe\xff")) {
        return fail("UTF-16 text; save it as UTF-8");
    }
    table.remove_prefix(table.starts_with("\xef\xbb\xbf") ? 3 : 0);
    std::vector<camera_row> rows;
    while (!table.empty()) {
        const std::string_view line = take_word(table, "\r\n");
        const std::size_t first = line.find_first_not_of(" \t");
        if (first == std::string_view::npos) {
            continue;
        }
        if (rows.empty() && line[first] > '9') {
            if (const auto header = check_header(line); !header) {
                return header.error();
            }
            continue;
        }
        const auto row = read_camera(line);
        if (!row) {
            return fail("view %zu: %s", rows.size() + 1, row.error().message.c_str());
        }
        rows.push_back(*row);
    }
    return rows;
}

result<> run_views(const options& chosen, assets& content) {
    const auto table = read_file(chosen.views);
    if (!table) {
        return table.error();
    }
    const auto rows = read_cameras(as_text(*table));
    if (!rows) {
        return fail("%s: %s", chosen.views.c_str(), rows.error().message.c_str());
    }
    if (chosen.shot && std::cmp_greater(chosen.shot->number, rows->size())) {
        return fail("-shot: %s has %zu views, so there is no view %d", chosen.views.c_str(), rows->size(),
                    chosen.shot->number);
    }
    return draw_views(*rows, chosen, content);
}

} // namespace doom
