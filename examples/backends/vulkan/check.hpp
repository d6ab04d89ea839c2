// Vulkan's errors as exceptions.
#pragma once

#include <vulkan/vulkan.h>

#include <stdexcept>
#include <string>

namespace vulkan {

inline void check(VkResult outcome, const char* aim) {
    if (outcome < VK_SUCCESS) {
        throw std::runtime_error(std::string{"Vulkan could not "} + aim + " (error " +
                                 std::to_string(outcome) + ')');
    }
}

} // namespace vulkan
