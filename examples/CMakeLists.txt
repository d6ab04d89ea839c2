add_subdirectory(minimal)
add_subdirectory(backends/gl)
add_subdirectory(backends/vulkan)
add_subdirectory(doom)
add_subdirectory(d3d)
add_subdirectory(heap_replay)
add_subdirectory(c_port)

# The programs that are installed. They take a prefix, since other packages have a `doom` too.
add_custom_target(programs)
foreach(program doom d3d-stream heap-replay c-port vulkan-stream)
  add_dependencies(programs ${program})
  install(PROGRAMS $<TARGET_FILE:${program}> TYPE BIN RENAME spanheap-${program} COMPONENT examples)
endforeach()
