target_sources(spanheap-bench PRIVATE spanheap.cpp)

# VMA is the peer. It is one header, which needs the Vulkan headers but no Vulkan library.
set(deps ${PROJECT_SOURCE_DIR}/build/deps/include)
find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATHS ${deps} PATH_SUFFIXES vma)
find_path(VMA_VULKAN_INCLUDE_DIR vulkan/vulkan.h HINTS ${VMA_INCLUDE_DIR}/..)
if(VMA_INCLUDE_DIR AND VMA_VULKAN_INCLUDE_DIR)
  target_sources(spanheap-bench PRIVATE vma.cpp)
  target_include_directories(spanheap-bench SYSTEM PRIVATE ${VMA_INCLUDE_DIR} ${VMA_VULKAN_INCLUDE_DIR})
else()
  message(STATUS "VMA was not found: the heap is benchmarked without its peer")
endif()
