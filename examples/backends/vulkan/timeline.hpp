// A timeline semaphore, whose values are a heap's tickets.
#pragma once

#include "vulkan/check.hpp"

#include <spanheap/heap/slice.hpp>

#include <vulkan/vulkan.h>

namespace vulkan {

/// For any thread. Signal `semaphore()` with a frame's ticket when you submit it. A lost device throws.
class timeline {
public:
    explicit timeline(VkDevice device) : device_(device) {
        const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                             .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
        const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
        check(vkCreateSemaphore(device_, &info, nullptr, &semaphore_), "make a timeline semaphore");
    }
    timeline(const timeline&) = delete;
    ~timeline() { vkDestroySemaphore(device_, semaphore_, nullptr); }

    [[nodiscard]] const VkSemaphore& semaphore() const { return semaphore_; }

    /// The highest completed ticket, for `reclaim`. It never blocks.
    [[nodiscard]] spanheap::ticket completed() const {
        spanheap::ticket value = 0;
        check(vkGetSemaphoreCounterValue(device_, semaphore_, &value), "read a semaphore");
        return value;
    }

    /// Blocks until the ticket has completed.
    void wait(spanheap::ticket point) const {
        const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                       .semaphoreCount = 1,
                                       .pSemaphores = &semaphore_,
                                       .pValues = &point};
        check(vkWaitSemaphores(device_, &info, UINT64_MAX), "wait for a semaphore");
    }

private:
    VkDevice device_;
    VkSemaphore semaphore_{};
};

} // namespace vulkan
