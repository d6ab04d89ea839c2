// The workloads on a virtual block of the Vulkan Memory Allocator,
// compiled here so that its calls can inline.
#include "heap/harness.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#define VMA_IMPLEMENTATION
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 0
#include <vk_mem_alloc.h>

namespace heap_bench {
namespace {

struct no_lock {
    static void lock() {}
    static void unlock() {}
};

class spinlock {
public:
    void lock() {
        while (held_.exchange(true, std::memory_order_acquire)) {
            wait_until([&] { return !held_.load(std::memory_order_relaxed); });
        }
    }
    void unlock() { held_.store(false, std::memory_order_release); }

private:
    alignas(64) std::atomic<bool> held_{false};
};

template <class Lock>
struct virtual_block {
    using handle = VmaVirtualAllocation;

    explicit virtual_block(std::uint64_t size = chunk_size, VmaVirtualBlockCreateFlags flags = 0) {
        const VmaVirtualBlockCreateInfo info{.size = size, .flags = flags, .pAllocationCallbacks = nullptr};
        if (vmaCreateVirtualBlock(&info, &block) != VK_SUCCESS) {
            std::abort();
        }
    }
    virtual_block(const virtual_block&) = delete;
    virtual_block& operator=(const virtual_block&) = delete;

    ~virtual_block() {
        vmaClearVirtualBlock(block);
        vmaDestroyVirtualBlock(block);
    }

    struct client {
        virtual_block& shared;

        allocation<handle> allocate(std::uint32_t size) {
            const VmaVirtualAllocationCreateInfo info{
                .size = size, .alignment = alignment, .flags = 0, .pUserData = nullptr};
            allocation<handle> made{};
            const std::lock_guard guard{shared.lock};
            if (vmaVirtualAllocate(shared.block, &info, &made.handle, &made.offset) != VK_SUCCESS) {
                std::abort();
            }
            return made;
        }

        void free(handle allocated) {
            const std::lock_guard guard{shared.lock};
            vmaVirtualFree(shared.block, allocated);
        }

        static std::uint64_t key(handle allocated) { return reinterpret_cast<std::uint64_t>(allocated); }
    };

    VmaVirtualBlock block{};
    Lock lock;
};

/// The linear algorithm as a ring buffer. A ring goes round all of its block, so its footprint only reflects
/// the size chosen here.
struct ring_block : virtual_block<no_lock> {
    ring_block() : virtual_block(108 * mib, VMA_VIRTUAL_BLOCK_CREATE_LINEAR_ALGORITHM_BIT) {}

    struct client {
        explicit client(ring_block& allocator) : ring{allocator} {}

        std::uint64_t allocate(std::uint32_t size) {
            const auto made = ring.allocate(size);
            frames[open].push_back(made.handle);
            return made.offset;
        }

        void next_frame() {
            open = (open + 1) % frames.size();
            for (const handle each : frames[open]) {
                ring.free(each);
            }
            frames[open].clear();
        }

        virtual_block::client ring;
        std::array<handles<virtual_block>, 3> frames;
        std::size_t open = 0;
    };
};

[[maybe_unused]] const bool registered =
    register_workloads<virtual_block<no_lock>, virtual_block<spinlock>, ring_block>("vma");

} // namespace
} // namespace heap_bench
