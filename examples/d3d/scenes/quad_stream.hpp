// Streams quads the way games do: lock, fill, unlock and draw, one at a time.
#pragma once

#include "d3d/com.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace d3d {

struct coloured_vertex {
    static constexpr DWORD fvf = D3DFVF_XYZ | D3DFVF_DIFFUSE;

    float x, y, z;
    D3DCOLOR colour;
};

struct textured_vertex {
    static constexpr DWORD fvf = coloured_vertex::fvf | D3DFVF_TEX1;

    float x, y, z;
    D3DCOLOR colour;
    float u, v;
};

/// Top left, top right, bottom left, bottom right.
template <class Vertex>
using quad = std::array<Vertex, 4>;

inline constexpr std::array<std::uint16_t, 6> quad_indices{0, 1, 2, 2, 1, 3};

/// Locks the bytes that `contents` needs, copies it there and unlocks.
void fill(auto& buffer, UINT offset, const auto& contents, DWORD flags) {
    void* data = nullptr;
    check(buffer.Lock(offset, sizeof(contents), &data, flags), "Lock");
    std::memcpy(data, &contents, sizeof(contents));
    buffer.Unlock();
}

/// Appends to a vertex buffer and an index buffer a quarter its size, and discards each when it is full.
template <class Vertex>
class quad_stream {
public:
    /// `flags` go to each lock that appends. With D3DLOCK_DISCARD, every lock starts its buffer anew.
    quad_stream(IDirect3DDevice9& device, UINT vertex_bytes, DWORD flags)
        : device_(device), flags_(flags), vertices_{make_vertex_buffer(device, vertex_bytes), vertex_bytes},
          indices_{make_index_buffer(device, vertex_bytes / 4), vertex_bytes / 4} {}

    void bind() {
        device_.SetFVF(Vertex::fvf);
        device_.SetStreamSource(0, vertices_.buffer.get(), 0, sizeof(Vertex));
        device_.SetIndices(indices_.buffer.get());
    }

    void draw(const quad<Vertex>& corners) {
        const auto first_vertex = static_cast<INT>(vertices_.append(corners, flags_) / sizeof(Vertex));
        const auto first_index =
            static_cast<UINT>(indices_.append(quad_indices, flags_) / sizeof(quad_indices[0]));
        check(device_.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, first_vertex, 0, 4, first_index, 2),
              "DrawIndexedPrimitive");
    }

private:
    template <class Buffer>
    struct ring {
        com_ptr<Buffer> buffer;
        UINT size;
        UINT used = size;

        /// Returns the offset.
        UINT append(const auto& contents, DWORD flags) {
            constexpr UINT bytes = sizeof(contents);
            if (flags == D3DLOCK_DISCARD || bytes > size - used) {
                flags = D3DLOCK_DISCARD;
                used = 0;
            }
            fill(*buffer, used, contents, flags);
            used += bytes;
            return used - bytes;
        }
    };

    IDirect3DDevice9& device_;
    DWORD flags_;
    ring<IDirect3DVertexBuffer9> vertices_;
    ring<IDirect3DIndexBuffer9> indices_;
};

} // namespace d3d
