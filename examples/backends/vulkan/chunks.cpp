// The Vulkan side of vulkan::chunks.
#include "vulkan/chunks.hpp"

#include "vulkan/check.hpp"

#include <algorithm>

namespace vulkan {

using spanheap::errc;

chunks::chunks(VkPhysicalDevice gpu, VkDevice device, const chunk_options& options)
    : device_(device), usage_(options.usage) {
    // All buffers of one usage can have the same types of memory.
    VkBuffer probe{};
    VkMemoryRequirements needs{};
    check(make_buffer(1, probe, needs), "make a buffer");
    vkDestroyBuffer(device_, probe, nullptr);

    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
    const auto find_type = [&](VkMemoryPropertyFlags flags) {
        flags |= VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
        for (type_ = 0; type_ < memory.memoryTypeCount; ++type_) {
            if ((needs.memoryTypeBits >> type_ & 1) != 0 &&
                (memory.memoryTypes[type_].propertyFlags & flags) == flags) {
                return true;
            }
        }
        return false;
    };
    check(find_type(options.preferred) || find_type(0) ? VK_SUCCESS : VK_ERROR_MEMORY_MAP_FAILED,
          "find mappable memory");
    const VkMemoryType type = memory.memoryTypes[type_];
    needs_flush_ = options.always_flush || (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0;

    VkPhysicalDeviceMaintenance3Properties sizes{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes};
    vkGetPhysicalDeviceProperties2(gpu, &all);
    const VkPhysicalDeviceLimits& limits = all.properties.limits;
    atom_ = needs_flush_ ? limits.nonCoherentAtomSize : 1;
    alignment_ =
        std::max({atom_, limits.minUniformBufferOffsetAlignment, limits.minStorageBufferOffsetAlignment});
    largest_ = std::min(sizes.maxMemoryAllocationSize, memory.memoryHeaps[type.heapIndex].size);
    most_allocations_ = limits.maxMemoryAllocationCount;
}

VkResult chunks::make_buffer(VkDeviceSize size, VkBuffer& buffer, VkMemoryRequirements& needs) const {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage_};
    const VkResult made = vkCreateBuffer(device_, &info, nullptr, &buffer);
    if (made == VK_SUCCESS) {
        vkGetBufferMemoryRequirements(device_, buffer, &needs);
    }
    return made;
}

spanheap::result<spanheap::chunk_memory> chunks::create(std::uint64_t size) {
    size = (size + atom_ - 1) / atom_ * atom_; // So that the last atom lies inside the memory.
    VkBuffer buffer{};
    VkMemoryRequirements needs{};
    if (size > largest_ || memory_of_.size() >= most_allocations_ ||
        make_buffer(size, buffer, needs) != VK_SUCCESS) {
        return errc::out_of_memory;
    }
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = type_};
    VkDeviceMemory memory{};
    void* data = nullptr;
    const bool allocated =
        needs.size <= largest_ && vkAllocateMemory(device_, &info, nullptr, &memory) == VK_SUCCESS;
    if (!allocated || vkBindBufferMemory(device_, buffer, memory, 0) != VK_SUCCESS ||
        vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &data) != VK_SUCCESS) {
        vkDestroyBuffer(device_, buffer, nullptr);
        vkFreeMemory(device_, allocated ? memory : VkDeviceMemory{}, nullptr);
        return allocated ? errc::backend_failed : errc::out_of_memory;
    }
    const spanheap::chunk_memory made{std::bit_cast<std::uint64_t>(buffer), static_cast<std::byte*>(data)};
    const std::lock_guard lock{mutex_};
    memory_of_[made.buffer] = memory;
    return made;
}

void chunks::destroy(spanheap::chunk_memory memory) {
    vkDestroyBuffer(device_, std::bit_cast<VkBuffer>(memory.buffer), nullptr);
    const std::lock_guard lock{mutex_};
    vkFreeMemory(device_, memory_of_.extract(memory.buffer).mapped(), nullptr);
}

void chunks::on_atoms_of(const spanheap::region& bytes, PFN_vkFlushMappedMemoryRanges call) const {
    if (needs_flush_ && bytes.size != 0) {
        const VkDeviceSize first = bytes.offset / atom_ * atom_;
        const VkDeviceSize end = (bytes.offset + bytes.size + atom_ - 1) / atom_ * atom_;
        const std::lock_guard lock{mutex_};
        const VkMappedMemoryRange range{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                        .memory = memory_of_.at(bytes.buffer),
                                        .offset = first,
                                        .size = end - first};
        check(call(device_, 1, &range), "flush or invalidate a mapping");
    }
}

} // namespace vulkan
