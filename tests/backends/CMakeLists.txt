spanheap_add_test(gl SOURCES gl_test.cpp LIBRARIES gl_backend)
target_compile_options(test-gl PRIVATE -O0) # The time goes to the driver.

add_test(NAME gl-lagging-driver COMMAND test-gl)
set_tests_properties(gl-lagging-driver PROPERTIES ENVIRONMENT "mesa_glthread=true")

spanheap_add_test(vulkan SOURCES vulkan_test.cpp LIBRARIES vulkan_example)
target_compile_options(test-vulkan PRIVATE -O0)
# Lavapipe and the validation layers leak. The layers report the Vulkan objects that a test leaves behind.
set_tests_properties(vulkan PROPERTIES ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0")
