cmake_minimum_required(VERSION 3.25)
project(iselfuzz VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# NDEBUG follows the LLVM that is linked, whose headers depend on it.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

include(cmake/LinkLLVM.cmake)
include(cmake/Layers.cmake)
include(cmake/Architectures.cmake)

# Each layer may include only those before it.
add_layer(support iselfuzz-llvm)
add_layer(target iselfuzz-support)
add_layer(oracles iselfuzz-target)
add_layer(triage iselfuzz-oracles)
add_layer(fuzzers iselfuzz-triage)
set_source_files_properties(triage/reduce/LlvmReduce.cpp PROPERTIES
  COMPILE_DEFINITIONS ISELFUZZ_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

add_layer(cli iselfuzz-fuzzers)

# Subcommands register themselves, so nothing refers to them.
add_library(iselfuzz-program INTERFACE)
target_link_libraries(iselfuzz-program INTERFACE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,iselfuzz-cli> iselfuzz-settings)
add_executable(iselfuzz ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(iselfuzz PRIVATE iselfuzz-program)
set_source_files_properties(cli/Main.cpp PROPERTIES COMPILE_DEFINITIONS
  ISELFUZZ_VERSION="${PROJECT_VERSION}")
list(JOIN LLVM_INCLUDE_DIRS : llvm_includes)
set_property(SOURCE cli/Patterns.cpp PROPERTY COMPILE_DEFINITIONS
  ISELFUZZ_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}"
  ISELFUZZ_LLVM_INCLUDES="${llvm_includes}")
add_dependencies(iselfuzz runners fork-server)

# It is loaded into somebody's llc, where no sanitizer's runtime is.
add_library(fork-server MODULE support/preload/Server.cpp)
target_include_directories(fork-server PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(fork-server PRIVATE
  ${project_warnings} -fno-exceptions -fno-sanitize=all)
target_link_options(fork-server PRIVATE -nostdlib++ -fno-sanitize=all)
set_target_properties(fork-server PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/iselfuzz)

copy_files(corpus/seeds ${PROJECT_BINARY_DIR}/share/iselfuzz/seeds)
copy_files(fuzzers/csmith/runtime ${PROJECT_BINARY_DIR}/share/iselfuzz/csmith)
copy_files(target/runner/libc ${PROJECT_BINARY_DIR}/share/iselfuzz/libc)

include(cmake/Engines.cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME package)
include(cmake/Package.cmake)
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
