# The CMake package through which a backend from outside LLVM links itself in,
# and the example that uses it.

include(CMakePackageConfigHelpers)

set(package_layers cli fuzzers triage oracles target support)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS)
  get_property(package_${property} TARGET iselfuzz-llvm
    PROPERTY INTERFACE_${property})
endforeach()

set(package_folder lib/cmake/iselfuzz)
set(package_file ${PROJECT_BINARY_DIR}/package/iselfuzz-config)
configure_package_config_file(cmake/iselfuzz-config.cmake.in
  ${package_file}.cmake INSTALL_DESTINATION ${package_folder}
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${package_file}-version.cmake
  COMPATIBILITY SameMinorVersion)

install(FILES ${package_file}.cmake ${package_file}-version.cmake
  cmake/AddIselfuzz.cmake cmake/OwnBackend.cpp.in DESTINATION ${package_folder})
foreach(layer IN LISTS package_layers)
  install(TARGETS iselfuzz-${layer} ARCHIVE DESTINATION lib/iselfuzz)
endforeach()
install(DIRECTORY target/example DESTINATION share/iselfuzz)

# What the package defines, from this build tree.
set(ISELFUZZ_PREFIX ${PROJECT_BINARY_DIR})
add_library(iselfuzz::llvm ALIAS iselfuzz-llvm)
add_library(iselfuzz::program ALIAS iselfuzz-program)
include(cmake/AddIselfuzz.cmake)

add_subdirectory(target/example EXCLUDE_FROM_ALL)
# LLVM's headers are most of each compile.
use_project_settings(toy)
target_compile_options(toy-sim PRIVATE ${project_warnings})
add_custom_target(example DEPENDS iselfuzz-toy)
