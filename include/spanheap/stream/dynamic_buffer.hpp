// A buffer that the CPU locks and writes while the GPU still draws from it, as in Direct3D.
#pragma once

#include <spanheap/core/result.hpp>
#include <spanheap/heap/slice.hpp>
#include <spanheap/stream/pending_reads.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::stream {

/// With none of the first three, a lock keeps the contents, and earlier reads do not see the new writes.
/// Of those three, the first that is set counts.
struct lock_flags {
    /// The caller writes nothing.
    bool read_only = false;
    /// The caller promises to leave alone the bytes that earlier commands read.
    bool no_overwrite = false;
    /// The whole buffer becomes undefined and may be written. Earlier commands still read the old bytes.
    bool discard = false;
    /// Fail with `would_block` rather than wait for the GPU.
    bool do_not_wait = false;
};

/// The settings of one buffer.
struct buffer_options {
    /// Of the buffer's offset in its chunk.
    std::uint64_t alignment = 64;
    /// Up to this size, a lock that meets a pending read moves the contents to a new slice; above it, the
    /// lock waits. Moving reads mapped memory, so pass 0 if that is write-only, or if the address must not
    /// change.
    std::uint64_t copy_limit = 256 << 10;
};

/// What a buffer needs of its `gpu_queue`.
template <class Queue>
concept slice_queue = requires(Queue& queue, std::uint64_t bytes, slice storage, ticket point) {
    { queue.allocate(bytes, bytes) } -> std::same_as<result<slice>>;
    { queue.try_allocate(bytes, bytes) } -> std::same_as<result<slice>>;
    queue.retire(storage);
    { queue.needs_flush() } -> std::same_as<bool>;
    queue.flush(storage);
    { queue.current() } -> std::same_as<ticket>;
    { queue.completed() } -> std::same_as<ticket>;
    { queue.poll(point) } -> std::same_as<bool>;
    queue.wait(point);
};

/// For the queue's producer thread. The consumer keeps nothing per buffer: each command carries the region
/// that `read` gave, and so learns of a new slice in order. It may be destroyed while commands still read it.
template <slice_queue Queue>
class dynamic_buffer {
public:
    /// The contents start undefined. The queue must outlive the buffer.
    static result<dynamic_buffer> create(Queue& queue, std::uint64_t size, buffer_options options = {}) {
        if (size == 0) {
            return errc::invalid_size;
        }
        const result<slice> storage = queue.allocate(size, options.alignment);
        if (!storage) {
            return storage.error();
        }
        return dynamic_buffer(queue, *storage, options);
    }

    dynamic_buffer(dynamic_buffer&& other) noexcept
        : queue_(other.queue_), storage_(std::exchange(other.storage_, {})), options_(other.options_),
          locks_(other.locks_), written_(other.written_), reads_(other.reads_) {}

    /// Retires this buffer's own slice, as destroying it does.
    dynamic_buffer& operator=(dynamic_buffer&& other) noexcept {
        dynamic_buffer taken{std::move(other)};
        std::swap(queue_, taken.queue_);
        std::swap(storage_, taken.storage_);
        options_ = taken.options_;
        locks_ = taken.locks_;
        written_ = taken.written_;
        reads_ = taken.reads_;
        return *this;
    }

    /// Retires its slice behind the commands pushed so far.
    ~dynamic_buffer() { queue_->retire(storage_); }

    /// In bytes.
    [[nodiscard]] std::uint64_t size() const noexcept { return storage_.size; }

    /// Returns `size` bytes from `offset`, cut off at the end of the buffer; size 0 means all of them. Locks
    /// nest, and the storage stays in place until the last `unlock`. It fails with `out_of_range` for an
    /// offset at or past the end, and never for lack of memory: then it waits.
    SPANHEAP_INLINE result<std::span<std::byte>> lock(std::uint64_t offset, std::uint64_t size,
                                                      lock_flags flags = {}) {
        if (offset >= storage_.size) [[unlikely]] {
            return errc::out_of_range;
        }
        const std::uint64_t rest = storage_.size - offset;
        const detail::byte_range range{offset, offset + (size == 0 || size > rest ? rest : size)};
        if (!flags.read_only) {
            if (!flags.no_overwrite && !protect_reads(range, flags)) [[unlikely]] {
                return errc::would_block;
            }
            mark_written(range);
        }
        ++locks_;
        return std::span(storage_.data + offset, static_cast<std::size_t>(range.end - offset));
    }

    /// Without an open lock, it does nothing.
    SPANHEAP_INLINE void unlock() {
        locks_ -= locks_ != 0 ? 1 : 0;
        if (written_.end != 0 && locks_ == 0) {
            flush_written();
            written_ = {};
        }
    }

    /// Declares that a command will read these bytes, and returns where they are. Push that command before
    /// the next lock, allocation or fence on the queue. The buffer may be locked. It fails with
    /// `out_of_range`.
    SPANHEAP_INLINE result<region> read(std::uint64_t offset, std::uint64_t size) {
        if (offset > storage_.size || size > storage_.size - offset) [[unlikely]] {
            return errc::out_of_range;
        }
        if (written_.end != 0) [[unlikely]] {
            flush_written();
        }
        if (size != 0) {
            reads_.add({offset, offset + size}, queue_->current(), queue_->completed());
        }
        return part({offset, offset + size});
    }

private:
    dynamic_buffer(Queue& queue, const slice& storage, buffer_options options)
        : queue_(&queue), storage_(storage), options_(options) {}

    [[nodiscard]] region part(detail::byte_range range) const noexcept {
        return {.data = storage_.data + range.begin,
                .buffer = storage_.buffer,
                .offset = storage_.offset + range.begin,
                .size = range.end - range.begin,
                .chunk = storage_.chunk};
    }

    void mark_written(detail::byte_range range) noexcept {
        if (queue_->needs_flush()) {
            written_ = written_.end == 0 ? range : written_.joined(range);
        }
    }

    SPANHEAP_NOINLINE void flush_written() { queue_->flush(part(written_)); }

    /// Sees to it that no earlier command reads what the lock may write. Returns false if it may not wait.
    bool protect_reads(detail::byte_range range, lock_flags flags) {
        const ticket last_read = flags.discard ? reads_.last_read() : reads_.last_read_of(range);
        if (last_read > queue_->completed() && !move_to_new_slice(flags)) {
            if (!flags.do_not_wait) {
                queue_->wait(last_read);
            } else if (!queue_->poll(last_read)) {
                return false;
            }
        }
        if (flags.discard) {
            mark_written({0, storage_.size});
        }
        return true;
    }

    bool move_to_new_slice(lock_flags flags) {
        if (locks_ != 0 || (!flags.discard && storage_.size > options_.copy_limit)) {
            return false;
        }
        return move_to(queue_->try_allocate(storage_.size, options_.alignment), flags) ||
               (!flags.do_not_wait && move_to(queue_->allocate(storage_.size, options_.alignment), flags));
    }

    SPANHEAP_INLINE bool move_to(const result<slice>& fresh, lock_flags flags) {
        if (!fresh) {
            return false;
        }
        if (!flags.discard) {
            std::memcpy(fresh->data, storage_.data, static_cast<std::size_t>(storage_.size));
            mark_written({0, storage_.size});
        }
        queue_->retire(storage_);
        storage_ = *fresh;
        reads_.clear();
        return true;
    }

    Queue* queue_;
    slice storage_;
    buffer_options options_;
    std::uint64_t locks_ = 0;
    detail::byte_range written_; // What the open locks may write, if the queue needs flushes; or else {0, 0}.
    detail::pending_reads reads_;
};

} // namespace spanheap::stream
