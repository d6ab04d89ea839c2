// Direct3D 9's locks, in terms of the library's dynamic buffer and, for comparison, of glMapBufferRange.
#include "d3d/device/resources.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace d3d {
namespace {

using spanheap::errc;
using spanheap::region;
using spanheap::result;
using spanheap::stream::lock_flags;

/// Direct3D accepts every flag, and ignores those that a resource's usage and pool give no meaning.
DWORD meaningful_flags(DWORD usage, D3DPOOL pool) {
    if (pool != D3DPOOL_DEFAULT) {
        return D3DLOCK_READONLY;
    }
    return D3DLOCK_READONLY |
           ((usage & D3DUSAGE_DYNAMIC) != 0 ? D3DLOCK_NOOVERWRITE | D3DLOCK_DISCARD : D3DLOCK_DONOTWAIT);
}

lock_flags translate(DWORD flags) {
    return {
        .read_only = (flags & D3DLOCK_READONLY) != 0,
        .no_overwrite = (flags & D3DLOCK_NOOVERWRITE) != 0,
        .discard = (flags & D3DLOCK_DISCARD) != 0,
        .do_not_wait = (flags & D3DLOCK_DONOTWAIT) != 0,
    };
}

HRESULT status_of(errc error) {
    return error == errc::would_block ? D3DERR_WASSTILLDRAWING : D3DERR_INVALIDCALL;
}

result<dynamic_buffer> make_storage(queue& commands, std::uint64_t size, D3DPOOL pool) {
    spanheap::stream::buffer_options options;
    if (pool != D3DPOOL_DEFAULT) {
        options.copy_limit = 0; // Games count on these pools to keep their address.
    }
    return dynamic_buffer::create(commands, size, options);
}

class heap_buffer final : public buffer {
public:
    heap_buffer(const buffer_description& description, dynamic_buffer storage)
        : buffer(description), meaningful_(meaningful_flags(description.usage, description.pool)),
          storage_(std::move(storage)) {}

    HRESULT Lock(UINT offset, UINT size, void** data, DWORD flags) override {
        const auto bytes = storage_.lock(offset, size, translate(flags & meaningful_));
        *data = bytes ? bytes->data() : nullptr;
        return bytes ? D3D_OK : status_of(bytes.error());
    }

    HRESULT Unlock() override {
        storage_.unlock();
        return D3D_OK;
    }

    result<region> read(std::uint64_t offset, std::uint64_t size) override {
        return storage_.read(offset, size);
    }

private:
    DWORD meaningful_;
    dynamic_buffer storage_;
};

class mapped_buffer final : public buffer {
public:
    mapped_buffer(const buffer_description& description, queue& commands, renderer& gpu,
                  command::unmap object)
        : buffer(description), commands_(commands), gpu_(gpu), object_(object),
          meaningful_(meaningful_flags(description.usage, description.pool)) {}

    ~mapped_buffer() override { commands_.push(command::delete_buffer{object_.buffer}); }

    HRESULT Lock(UINT offset, UINT size, void** data, DWORD flags) override {
        *data = nullptr;
        const UINT whole = description().size;
        if (mapped_ || offset >= whole) {
            return D3DERR_INVALIDCALL;
        }
        const GLbitfield access = access_for(translate(flags & meaningful_));
        const bool discards = (access & GL_MAP_INVALIDATE_BUFFER_BIT) != 0;
        const UINT begin = discards ? 0 : offset;
        const UINT length = discards || size == 0 ? whole - begin : std::min(size, whole - begin);
        void* bytes = commands_.call(
            [=, this] { return gpu_.map(object_.target, object_.buffer, begin, length, access); });
        if (bytes == nullptr) {
            return D3DERR_OUTOFVIDEOMEMORY;
        }
        mapped_ = true;
        *data = static_cast<std::byte*>(bytes) + (offset - begin);
        return D3D_OK;
    }

    HRESULT Unlock() override {
        if (std::exchange(mapped_, false)) {
            commands_.push(object_);
        }
        return D3D_OK;
    }

    result<region> read(std::uint64_t offset, std::uint64_t size) override {
        const UINT whole = description().size;
        if (mapped_ || offset > whole || size > whole - offset) {
            return errc::out_of_range;
        }
        return region{.buffer = object_.buffer, .offset = offset, .size = size};
    }

private:
    static GLbitfield access_for(lock_flags flags) {
        if (flags.read_only) {
            return GL_MAP_READ_BIT;
        }
        if (flags.no_overwrite) {
            return GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
        }
        return flags.discard ? GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT : GL_MAP_WRITE_BIT;
    }

    queue& commands_;
    renderer& gpu_;
    command::unmap object_;
    DWORD meaningful_;
    bool mapped_ = false;
};

/// Its texels stay in a dynamic buffer, from which each unlock uploads the rectangle that was locked.
class streamed_texture final : public texture {
public:
    static constexpr int texel_size = 4;

    streamed_texture(queue& commands, GLuint name, gl::extent size, DWORD meaningful, dynamic_buffer texels)
        : commands_(commands), name_(name), size_(size), meaningful_(meaningful), texels_(std::move(texels)) {
    }

    ~streamed_texture() override { commands_.push(command::delete_texture{name_}); }

    [[nodiscard]] GLuint name() const override { return name_; }

    HRESULT LockRect(UINT level, D3DLOCKED_RECT* locked, const RECT* area, DWORD flags) override {
        *locked = {};
        const RECT whole{0, 0, size_.width, size_.height};
        const RECT& asked = area != nullptr ? *area : whole;
        if (level != 0 || locked_ || asked.left < 0 || asked.left >= asked.right ||
            asked.right > whole.right || asked.top < 0 || asked.top >= asked.bottom ||
            asked.bottom > whole.bottom) {
            return D3DERR_INVALIDCALL;
        }
        const lock_flags how = translate(flags & meaningful_);
        const auto bytes = texels_.lock(offset_of(asked), size_of(asked), how);
        if (!bytes) {
            return status_of(bytes.error());
        }
        *locked = {size_.width * texel_size, bytes->data()};
        locked_ = true;
        written_ = how.read_only ? RECT{} : how.discard ? whole : asked;
        return D3D_OK;
    }

    HRESULT UnlockRect(UINT level) override {
        if (level != 0 || !std::exchange(locked_, false)) {
            return D3DERR_INVALIDCALL;
        }
        texels_.unlock();
        if (const auto [left, top, right, bottom] = written_; left < right) {
            commands_.push(command::upload_texels{name_,
                                                  *texels_.read(offset_of(written_), size_of(written_)),
                                                  size_.width,
                                                  {left, top, right - left, bottom - top}});
        }
        return D3D_OK;
    }

private:
    [[nodiscard]] std::uint64_t offset_of(int x, int y) const {
        return static_cast<std::uint64_t>(std::int64_t{y} * size_.width + x) * texel_size;
    }
    [[nodiscard]] std::uint64_t offset_of(const RECT& area) const { return offset_of(area.left, area.top); }
    [[nodiscard]] std::uint64_t size_of(const RECT& area) const {
        return offset_of(area.right, area.bottom - 1) - offset_of(area);
    }

    queue& commands_;
    GLuint name_;
    gl::extent size_;
    DWORD meaningful_;
    dynamic_buffer texels_;
    bool locked_ = false;
    RECT written_{};
};

class event_query final : public counted<IDirect3DQuery9> {
public:
    explicit event_query(queue& commands) : commands_(commands) {}

    HRESULT Issue(DWORD flags) override {
        if (flags != D3DISSUE_END) {
            return D3DERR_INVALIDCALL;
        }
        issued_ = commands_.fence();
        return D3D_OK;
    }

    HRESULT GetData(void* data, DWORD size, DWORD /*flags*/) override {
        const BOOL done = commands_.poll(issued_) ? 1 : 0;
        if (data != nullptr) {
            std::memcpy(data, &done, std::min<std::size_t>(size, sizeof(done)));
        }
        return done != 0 ? S_OK : S_FALSE;
    }

private:
    queue& commands_;
    spanheap::ticket issued_ = 0;
};

} // namespace

buffer* make_heap_buffer(queue& commands, const buffer_description& description) {
    auto storage = make_storage(commands, description.size, description.pool);
    return storage ? new heap_buffer(description, *std::move(storage)) : nullptr;
}

buffer* make_mapped_buffer(queue& commands, renderer& gpu, const buffer_description& description) {
    // With a binding for each kind, alternate locks of vertices and indices bind nothing.
    const GLenum target = description.index_size == 0 ? GL_ARRAY_BUFFER : GL_COPY_READ_BUFFER;
    const GLuint name = commands.call([&] { return gpu.make_buffer(target, description.size); });
    return name != 0 ? new mapped_buffer(description, commands, gpu, {target, name}) : nullptr;
}

texture* make_texture(queue& commands, renderer& gpu, gl::extent size, DWORD usage, D3DPOOL pool) {
    const auto bytes = std::int64_t{size.width} * size.height * streamed_texture::texel_size;
    auto texels = make_storage(commands, static_cast<std::uint64_t>(bytes), pool);
    const GLuint name = texels ? commands.call([&] { return gpu.make_texture(size); }) : 0;
    // NOOVERWRITE is a promise about draws, and it is uploads that read a texture's slice.
    const DWORD meaningful = meaningful_flags(usage, pool) & ~D3DLOCK_NOOVERWRITE;
    return name != 0 ? new streamed_texture(commands, name, size, meaningful, *std::move(texels)) : nullptr;
}

IDirect3DQuery9* make_event_query(queue& commands) {
    return new event_query(commands);
}

} // namespace d3d
