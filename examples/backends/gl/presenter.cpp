// Frames go from the caller's memory into heap slices, and from there into a texture.
#include "gl/presenter.hpp"

#include "gl/chunks.hpp"
#include "gl/fences.hpp"
#include "gl/objects.hpp"

#include <spanheap/heap/cache.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

namespace gl {
namespace {

// One triangle that covers the viewport.
constexpr const char* vertex_shader = R"(
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
})";

constexpr const char* fragment_shader = R"(
uniform sampler2D frame;
uniform sampler2D palette;
in vec2 place;
out vec4 colour;
void main() {
    colour = texelFetch(palette, ivec2(texture(frame, place).r * 255.0 + 0.5, 0), 0);
})";

constexpr GLint frame_unit = 0;
constexpr GLint palette_unit = 1;
constexpr extent palette_size{256, 1};
constexpr spanheap::ticket uploads_in_flight = 3;

std::string describe(extent size) {
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

rectangle clip(rectangle area, extent bounds) {
    const auto inside = [](std::int64_t place, int limit) {
        return static_cast<int>(std::clamp<std::int64_t>(place, 0, limit));
    };
    const int x = inside(area.x, bounds.width);
    const int y = inside(area.y, bounds.height);
    return {x, y, inside(std::int64_t{area.x} + area.width, bounds.width) - x,
            inside(std::int64_t{area.y} + area.height, bounds.height) - y};
}

/// A texture on a unit of its own.
class unit_texture {
public:
    unit_texture(GLint unit, GLint internal_format, extent size) : unit_(unit), size_(size) {
        glActiveTexture(static_cast<GLenum>(GL_TEXTURE0 + unit_));
        name_ = make_texture(internal_format, size);
        if (name_ == 0) {
            throw std::runtime_error("the GPU has no memory for a texture of " + describe(size));
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    unit_texture(const unit_texture&) = delete;
    ~unit_texture() { glDeleteTextures(1, &name_); }

    [[nodiscard]] extent size() const { return size_; }

    void bind() const {
        glActiveTexture(static_cast<GLenum>(GL_TEXTURE0 + unit_));
        glBindTexture(GL_TEXTURE_2D, name_);
    }

private:
    GLint unit_;
    extent size_;
    GLuint name_ = 0;
};

} // namespace

struct presenter::state {
    context& target;
    capabilities driver = capabilities::query();
    gl::chunks chunks{driver};
    gl::fences fences{};
    spanheap::heap heap{chunks};
    spanheap::heap_cache cache{heap};
    spanheap::ticket current = 1;

    vertex_array no_vertices{};
    program shaders{vertex_shader, fragment_shader};
    unit_texture palette{palette_unit, GL_RGB8, palette_size};
    std::optional<std::array<std::uint8_t, 768>> colours{};
    std::optional<unit_texture> frame{};

    /// Sends `area` of an image, of `texel_size` bytes a texel, to the bound texture.
    void send(const paletted_frame& image, int texel_size, GLenum format, rectangle area) {
        const auto row_bytes = static_cast<std::size_t>(std::ptrdiff_t{area.width} * texel_size);
        const auto slice = cache.allocate(row_bytes * static_cast<std::size_t>(area.height), 64);
        if (!slice) {
            throw std::runtime_error("cannot map GPU memory for an image of " + describe(image.size));
        }
        std::byte* row = slice->data;
        for (int y = area.y; y < area.y + area.height; ++y, row += row_bytes) {
            std::memcpy(row, image.pixels + y * image.pitch + area.x * texel_size, row_bytes);
        }
        chunks.flush(*slice);
        upload_texels(*slice, area.width, format, area);
        cache.retire(*slice, current);
    }

    /// Fences what was sent, and keeps a fast caller from getting ever further ahead of the GPU.
    void submit() {
        fences.signal(current++);
        fences.wait(current - std::min(current, uploads_in_flight));
        cache.reclaim(fences.completed());
    }
};

rectangle letterbox(extent target, extent aspect) {
    const auto scaled = [](std::int64_t length, int numerator, int denominator, int limit) {
        return static_cast<int>(
            std::min<std::int64_t>((length * numerator + denominator / 2) / denominator, limit));
    };
    if (aspect.width <= 0 || aspect.height <= 0) {
        throw std::runtime_error(describe(aspect) + " is not an aspect ratio");
    }
    const int width = scaled(target.height, aspect.width, aspect.height, target.width);
    const int height = scaled(target.width, aspect.height, aspect.width, target.height);
    return {(target.width - width) / 2, (target.height - height) / 2, width, height};
}

presenter::presenter(context& target) : state_(new state{target}) {
    const GLuint shaders = state_->shaders.name();
    glUseProgram(shaders);
    glUniform1i(glGetUniformLocation(shaders, "frame"), frame_unit);
    glUniform1i(glGetUniformLocation(shaders, "palette"), palette_unit);
    set_palette(std::array<std::uint8_t, 768>{});
}

presenter::~presenter() {
    glFinish();
}

void presenter::set_palette(std::span<const std::uint8_t, 768> colours) {
    if (state_->colours && std::ranges::equal(colours, *state_->colours)) {
        return;
    }
    state_->palette.bind();
    state_->send({colours.data(), palette_size, 0}, 3, GL_RGB, {0, 0, palette_size.width, 1});
    state_->submit();
    std::ranges::copy(colours, state_->colours.emplace().begin());
}

void presenter::upload(const paletted_frame& frame) {
    upload(frame, std::array{rectangle{0, 0, frame.size.width, frame.size.height}});
}

void presenter::upload(const paletted_frame& frame, std::span<const rectangle> dirty) {
    const rectangle whole{0, 0, frame.size.width, frame.size.height};
    if (!state_->frame || state_->frame->size() != frame.size) {
        if (!state_->driver.allows_texture(frame.size)) {
            throw std::runtime_error("cannot show a frame of " + describe(frame.size) +
                                     ": each side must be 1 to " +
                                     std::to_string(state_->driver.max_texture_size) + " on this GPU");
        }
        state_->frame.emplace(frame_unit, GL_R8, frame.size);
        dirty = {&whole, 1};
    }
    state_->frame->bind();
    for (const rectangle& area : dirty) {
        if (const rectangle inside = clip(area, frame.size); inside.width > 0 && inside.height > 0) {
            state_->send(frame, 1, GL_RED, inside);
        }
    }
    state_->submit();
}

void presenter::draw(extent aspect) {
    const extent target = state_->target.size();
    const rectangle box = letterbox(target, aspect);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (state_->frame) {
        glViewport(box.x, target.height - box.y - box.height, box.width, box.height);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

} // namespace gl
