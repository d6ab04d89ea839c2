find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)

add_library(vulkan_backend STATIC chunks.cpp)
target_include_directories(vulkan_backend PUBLIC ..)
target_link_libraries(vulkan_backend PUBLIC spanheap::spanheap Vulkan::Vulkan)
# Vulkan's structures are meant to be left mostly zero.
target_compile_options(vulkan_backend PUBLIC -Wno-missing-field-initializers)

add_library(vulkan_example STATIC example/context.cpp example/uploads.cpp)
target_link_libraries(vulkan_example PUBLIC vulkan_backend)

add_executable(vulkan-stream example/main.cpp)
target_link_libraries(vulkan-stream PRIVATE vulkan_example CLI11::CLI11)
target_compile_options(vulkan-stream PRIVATE -O0) # CLI11 is slow to optimise, and never hot.
