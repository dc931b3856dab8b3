# The fuzz targets, as the build target `engines`. Each is left out if its
# engine is missing.

set(ISELFUZZ_FUZZING_ENGINE "" CACHE STRING
  "What to link in libFuzzer's place, such as OSS-Fuzz's $LIB_FUZZING_ENGINE")
set(entry_folder ${PROJECT_SOURCE_DIR}/fuzzers/engines/entry)
add_custom_target(engines)

# Builds iselfuzz-<engine>, with a link to it for each profile and selector.
function(add_fuzz_target engine source runtime)
  set(name iselfuzz-${engine})
  add_executable(${name} ${entry_folder}/${source})
  target_link_libraries(${name} PRIVATE iselfuzz-fuzzers ${runtime})
  set_target_properties(${name} PROPERTIES WITHOUT_OPENMP ON)
  use_project_settings(${name})
  add_dependencies(engines ${name})
  foreach(target IN LISTS profile_names)
    foreach(selector dag gisel)
      add_custom_command(TARGET ${name} POST_BUILD VERBATIM
        COMMAND ${CMAKE_COMMAND} -E create_symlink ${name}
          $<TARGET_FILE:${name}>--${target}-${selector})
    endforeach()
  endforeach()
endfunction()
add_dependencies(engines runners)

execute_process(OUTPUT_VARIABLE compiler_runtime OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND ${CMAKE_CXX_COMPILER} -rtlib=compiler-rt -print-libgcc-file-name)
string(REPLACE clang_rt.builtins clang_rt.fuzzer libfuzzer "${compiler_runtime}")
if(ISELFUZZ_FUZZING_ENGINE)
  add_fuzz_target(libfuzzer LibFuzzer.cpp "${ISELFUZZ_FUZZING_ENGINE}")
elseif(EXISTS "${libfuzzer}")
  add_fuzz_target(libfuzzer LibFuzzer.cpp -fsanitize=fuzzer)
else()
  message(STATUS "No libFuzzer: iselfuzz-libfuzzer is left out")
endif()

find_file(ISELFUZZ_AFL_RUNTIME afl-compiler-rt.o HINTS ENV AFL_PATH
  PATHS /usr/local/lib/afl /usr/lib/afl DOC "AFL++'s runtime")
if(ISELFUZZ_AFL_RUNTIME AND NOT LLVM_ENABLE_PIC)
  # Its mutator is a shared library with LLVM's Support in it.
  message(STATUS "LLVM_ENABLE_PIC is off: iselfuzz-afl is left out")
elseif(ISELFUZZ_AFL_RUNTIME)
  add_fuzz_target(afl Afl.cpp ${ISELFUZZ_AFL_RUNTIME})

  add_library(iselfuzz-afl-mutator MODULE ${entry_folder}/AflMutator.cpp
    ${PROJECT_SOURCE_DIR}/support/Process.cpp)
  target_include_directories(iselfuzz-afl-mutator PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(iselfuzz-afl-mutator SYSTEM PRIVATE
    ${LLVM_INCLUDE_DIRS})
  # afl-fuzz has no sanitizer's runtime.
  target_compile_options(iselfuzz-afl-mutator PRIVATE ${project_warnings}
    -fno-exceptions -fvisibility=hidden -fno-sanitize=all)
  target_link_libraries(iselfuzz-afl-mutator PRIVATE LLVMSupport)
  target_link_options(iselfuzz-afl-mutator PRIVATE -fuse-ld=lld
    LINKER:--as-needed LINKER:--gc-sections LINKER:--exclude-libs,ALL)
  set_target_properties(iselfuzz-afl-mutator PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(engines iselfuzz-afl-mutator)
else()
  message(STATUS "No AFL++: iselfuzz-afl is left out")
endif()
