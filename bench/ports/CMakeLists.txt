add_library(no_present MODULE EXCLUDE_FROM_ALL no_present.cpp)
set_target_properties(no_present PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
