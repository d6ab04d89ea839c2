// The objects that a device makes. They belong to the thread that calls the device, and must not outlive it.
#pragma once

#include "d3d/com.hpp"
#include "gl/d3d_renderer.hpp"

#include <spanheap/stream/dynamic_buffer.hpp>

namespace d3d {

using dynamic_buffer = spanheap::stream::dynamic_buffer<queue>;

/// Deletes itself with its last reference.
template <class... Interfaces>
class counted : public Interfaces... {
public:
    counted() = default;
    counted(const counted&) = delete;
    virtual ~counted() = default;

    ULONG AddRef() final { return ++references_; }

    ULONG Release() final {
        const ULONG left = --references_;
        if (left == 0) {
            delete this;
        }
        return left;
    }

private:
    ULONG references_ = 1;
};

struct buffer_description {
    UINT size = 0;
    DWORD usage = 0;
    D3DPOOL pool = D3DPOOL_DEFAULT;
    /// 0 for vertices.
    UINT index_size = 0;
};

class buffer : public counted<IDirect3DVertexBuffer9, IDirect3DIndexBuffer9> {
public:
    explicit buffer(const buffer_description& description) : description_(description) {}

    [[nodiscard]] const buffer_description& description() const { return description_; }

    /// Where the next draw finds these bytes. It fails if they are not all in the buffer.
    virtual spanheap::result<spanheap::region> read(std::uint64_t offset, std::uint64_t size) = 0;

private:
    buffer_description description_;
};

class texture : public counted<IDirect3DTexture9> {
public:
    [[nodiscard]] virtual GLuint name() const = 0;
};

// Each returns null if there is no memory.

/// A buffer in slices of the heap.
[[nodiscard]] buffer* make_heap_buffer(queue& commands, const buffer_description& description);
/// A buffer object of its own, mapped for each lock. It cannot be locked twice, nor drawn while it is locked.
[[nodiscard]] buffer* make_mapped_buffer(queue& commands, renderer& gpu,
                                         const buffer_description& description);
[[nodiscard]] texture* make_texture(queue& commands, renderer& gpu, gl::extent size, DWORD usage,
                                    D3DPOOL pool);
[[nodiscard]] IDirect3DQuery9* make_event_query(queue& commands);

} // namespace d3d
