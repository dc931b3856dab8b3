# The compiler settings that all of our host code shares, and two functions.

add_library(iselfuzz-settings INTERFACE)
target_include_directories(iselfuzz-settings INTERFACE ${PROJECT_SOURCE_DIR})
set(project_warnings
  -Wall -Wextra -Werror -Wno-missing-designated-field-initializers
  # libstdc++ 12's std::stable_sort calls a function that it deprecates.
  -Wno-deprecated-declarations)
target_compile_options(iselfuzz-settings INTERFACE
  ${project_warnings} -fno-exceptions -fopenmp)
target_link_libraries(iselfuzz-settings INTERFACE iselfuzz-llvm)
# Debian allows one version of OpenMP's runtime at a time, so we take the one
# that is there, and use nothing that LLVM 14's lacks.
execute_process(OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir)
find_library(ISELFUZZ_OPENMP NAMES libomp.so.5 omp
  PATHS ${clang_resources}/../.. DOC "LLVM's OpenMP runtime")
set(openmp_runtime -fopenmp)
if(ISELFUZZ_OPENMP)
  set(openmp_runtime ${ISELFUZZ_OPENMP})
endif()
# A fuzz target has one thread, and OSS-Fuzz has no OpenMP runtime.
target_link_libraries(iselfuzz-settings INTERFACE
  $<$<NOT:$<BOOL:$<TARGET_PROPERTY:WITHOUT_OPENMP>>>:${openmp_runtime}>)

# Parsing LLVM's headers is most of each compile, so it is done once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(iselfuzz-precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(iselfuzz-precompiled PRIVATE iselfuzz-settings)
include(${CMAKE_CURRENT_LIST_DIR}/Precompile.cmake)
precompile_header(iselfuzz-precompiled ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

function(use_project_settings name)
  target_link_libraries(${name} PRIVATE iselfuzz-settings)
  target_precompile_headers(${name} REUSE_FROM iselfuzz-precompiled)
endfunction()

# Copies the files of `folder` into the build tree, and again when they change.
function(copy_files folder destination)
  file(MAKE_DIRECTORY ${destination})
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  foreach(file IN LISTS files)
    configure_file(${file} ${destination}/ COPYONLY)
  endforeach()
endfunction()

# Builds every source under `folder` into iselfuzz-<folder>. The runner is left
# out: it is compiled for the targets, not for the host. So are the engines'
# entry points, the preloaded library and the example backend.
function(add_layer folder below)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/target/(runner|arch/[^/]+/(runtime|entry)|example)/|/fuzzers/engines/entry/|/support/preload/")
  add_library(iselfuzz-${folder} STATIC ${sources}
    ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(iselfuzz-${folder} PUBLIC ${below})
  use_project_settings(iselfuzz-${folder})
endfunction()
