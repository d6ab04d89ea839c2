// DOOM13H: a back buffer, of which the part that changed is copied to the card.
#include "doom/pc.hpp"

#include <spanheap/vga/present.hpp>

namespace doom {
namespace {

class mode_13h_platform final : public buffered_platform {
public:
    /// The BIOS has cleared the card, so a copy of zeros is true.
    explicit mode_13h_platform(const options& chosen)
        : buffered_platform(chosen),
          shown_(chosen.present_differences == true ? std::make_unique<frame_pixels>() : nullptr) {}

    void present(const palette& colours, rectangle changed) override {
        use_palette(colours);
        flush(changed);
    }

    void flush(rectangle changed) override {
        const auto dirty = [&](const auto& whole) {
            return whole.region(changed.x, changed.y, changed.width, changed.height);
        };
        if (shown_) {
            present_differences(dirty(back_buffer()),
                                dirty(spanheap::row_major_surface{shown_->data(), grid_width, grid_height}),
                                dirty(front_));
        } else {
            vga::present(dirty(back_buffer()), dirty(front_));
        }
    }

    std::uint32_t checksum(const screen& part) override {
        screen on_card = part;
        on_card.origin += front_.origin - next_page().pixels.origin;
        return pc_platform::checksum(on_card);
    }

private:
    screen front_{&card, vga::graphics_memory, grid_width, grid_height};
    std::unique_ptr<frame_pixels> shown_;
};

} // namespace

const bool has_presenters = true;

result<std::unique_ptr<platform>> open_pc(const options& chosen) {
    const auto fits = require_geometry(chosen, scene::doom_frame);
    if (const auto set = fits ? set_vga_mode(0x13) : fits; !set) {
        return set.error();
    }
    return std::unique_ptr<platform>{std::make_unique<mode_13h_platform>(chosen)};
}

} // namespace doom
