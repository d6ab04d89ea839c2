// Mapped device memory as the chunks of a heap.
#pragma once

#include <spanheap/heap/backend.hpp>
#include <spanheap/heap/slice.hpp>

#include <vulkan/vulkan.h>

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

namespace vulkan {

struct chunk_options {
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    /// Used if a type of memory that can be mapped has them all. Ask for HOST_CACHED to read results back.
    VkMemoryPropertyFlags preferred = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    /// Flushes and invalidates even coherent memory, to test that path.
    bool always_flush = false;
};

/// The buffer that a slice lies in.
inline VkBuffer buffer_of(const spanheap::region& slice) {
    return std::bit_cast<VkBuffer>(slice.buffer);
}

/// A `chunk_backend` for any thread, on Vulkan 1.2. A chunk is one buffer with its own memory.
class chunks {
public:
    chunks(VkPhysicalDevice gpu, VkDevice device, const chunk_options& options = {});

    /// Fails with `out_of_memory` past the device's limits on the size and the number of allocations, so the
    /// heap tries a smaller chunk. It leaves nothing behind.
    [[nodiscard]] spanheap::result<spanheap::chunk_memory> create(std::uint64_t size);
    void destroy(spanheap::chunk_memory memory);

    /// Suits uniform and storage buffers, and keeps slices from sharing an atom of memory that is not
    /// coherent.
    [[nodiscard]] std::uint64_t alignment() const { return alignment_; }

    [[nodiscard]] bool needs_flush() const { return needs_flush_; }
    /// Makes what the CPU wrote there visible to later submissions.
    void flush(const spanheap::region& written) const { on_atoms_of(written, vkFlushMappedMemoryRanges); }
    /// Makes what finished submissions wrote there visible to the CPU.
    void invalidate(const spanheap::region& read) const { on_atoms_of(read, vkInvalidateMappedMemoryRanges); }

private:
    VkResult make_buffer(VkDeviceSize size, VkBuffer& buffer, VkMemoryRequirements& needs) const;
    void on_atoms_of(const spanheap::region& bytes, PFN_vkFlushMappedMemoryRanges call) const;

    VkDevice device_;
    VkBufferUsageFlags usage_;
    std::uint32_t type_ = 0;
    bool needs_flush_ = false;
    VkDeviceSize atom_ = 1;
    VkDeviceSize alignment_ = 1;
    VkDeviceSize largest_ = 0;
    std::uint32_t most_allocations_ = 0;
    mutable std::mutex mutex_; ///< One thread may flush while another grows the heap.
    std::map<std::uint64_t, VkDeviceMemory> memory_of_;
};

} // namespace vulkan
