find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(unit-tests PRIVATE iselfuzz-fuzzers GTest::gmock)
set_source_files_properties(unit/fuzzers/MIRGeneratorTest.cpp PROPERTIES
  COMPILE_DEFINITIONS "ISELFUZZ_DOCS=\"${PROJECT_SOURCE_DIR}/docs\"")
# One function, built for each kind of block probe.
function(add_probed_function name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL unit/target/Inputs/Branches.c)
  target_compile_options(${name} PRIVATE -DNAME=${name} ${ARGN})
  target_link_libraries(unit-tests PRIVATE ${name})
endfunction()
add_probed_function(branchesPlain)
add_probed_function(branchesCounted -fsanitize=fuzzer-no-link)
add_probed_function(branchesGuarded -fsanitize-coverage=trace-pc-guard)
llvm_map_components_to_libnames(disassemblers AllTargetsDisassemblers)
target_link_libraries(unit-tests PRIVATE ${disassemblers})
use_project_settings(unit-tests)
add_dependencies(unit-tests runners fork-server)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)
# The runners that tests build stay out of the user's cache.
set(test_cache ${PROJECT_BINARY_DIR}/cache)
set_tests_properties(unit PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${test_cache})

# Any version of these will do, and an installed LLVM often has neither.
file(GLOB tool_folders /usr/lib/llvm-*/bin /usr/lib/llvm-*/build/utils/lit)
list(REVERSE tool_folders)
list(PREPEND tool_folders ${LLVM_TOOLS_BINARY_DIR})
find_program(ISELFUZZ_LIT NAMES lit llvm-lit lit.py HINTS ${tool_folders})
find_program(ISELFUZZ_FILECHECK FileCheck HINTS ${tool_folders})
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
if(ISELFUZZ_LIT AND ISELFUZZ_FILECHECK)
  add_test(NAME lit COMMAND ${ISELFUZZ_LIT} --succinct --verbose
    ${CMAKE_CURRENT_BINARY_DIR}/lit)
else()
  message(WARNING "No lit or no FileCheck: the lit tests are left out")
endif()

add_custom_target(test-programs DEPENDS iselfuzz engines example unit-tests)

add_executable(reduce-benchmark EXCLUDE_FROM_ALL benchmarks/Reduce.cpp)
target_link_libraries(reduce-benchmark PRIVATE iselfuzz-fuzzers)
use_project_settings(reduce-benchmark)
add_dependencies(reduce-benchmark runners)

add_executable(mutate-benchmark EXCLUDE_FROM_ALL benchmarks/Mutate.cpp)
target_link_libraries(mutate-benchmark PRIVATE iselfuzz-fuzzers)
use_project_settings(mutate-benchmark)

add_executable(fuzzmutate-benchmark EXCLUDE_FROM_ALL benchmarks/FuzzMutate.cpp)
target_link_libraries(fuzzmutate-benchmark PRIVATE LLVMFuzzMutate)
target_include_directories(fuzzmutate-benchmark SYSTEM PRIVATE
  ${LLVM_INCLUDE_DIRS})

file(GLOB fault_sources CONFIGURE_DEPENDS
  benchmarks/planted/*.cpp benchmarks/held-out/faults/*.cpp)
add_executable(iselfuzz-planted EXCLUDE_FROM_ALL ${fault_sources})
target_link_libraries(iselfuzz-planted PRIVATE iselfuzz-program)
target_link_options(iselfuzz-planted PRIVATE
  LINKER:--wrap=_ZN4llvm12SelectionDAG22AssignTopologicalOrderEv
  LINKER:--wrap=_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE)
use_project_settings(iselfuzz-planted)
add_dependencies(iselfuzz-planted iselfuzz)

add_executable(parser-fuzzer EXCLUDE_FROM_ALL fuzz/Parsers.cpp)
target_link_libraries(parser-fuzzer PRIVATE iselfuzz-fuzzers -fsanitize=fuzzer)
use_project_settings(parser-fuzzer)
