# Defines iselfuzz-llvm: LLVM's headers and its static libraries. They must be
# static because the linker's --wrap cannot reach into a shared library.

include(${CMAKE_CURRENT_LIST_DIR}/ChooseLLVM.cmake)

set(llvm_components AsmParser BitReader BitWriter CodeGen GlobalISel JITLink
  Linker MIRParser Passes ScalarOpts TransformUtils Vectorize ${LLVM_TARGETS_TO_BUILD})
llvm_map_components_to_libnames(llvm_libraries ${llvm_components})
list(FILTER llvm_libraries EXCLUDE REGEX "Disassembler$")
# Coverage decodes this program's own code.
if(TARGET LLVM${LLVM_NATIVE_ARCH}Disassembler)
  list(APPEND llvm_libraries LLVM${LLVM_NATIVE_ARCH}Disassembler)
else()
  message(STATUS "LLVM lacks the host's backend: block coverage is left out")
endif()

# A build tree describes its libraries whether they were built or not.
set(unbuilt_libraries)
foreach(library IN LISTS llvm_libraries)
  if(NOT TARGET ${library})
    message(FATAL_ERROR "The LLVM in ${LLVM_DIR} lacks the static library "
      "${library}, and iselfuzz cannot hook into libLLVM. Install LLVM's static "
      "libraries, or name its build tree.")
  endif()
  get_target_property(file ${library} LOCATION)
  if(NOT EXISTS ${file})
    list(APPEND unbuilt_libraries ${library})
  endif()
endforeach()
if(unbuilt_libraries)
  list(JOIN unbuilt_libraries " " unbuilt_libraries)
  message(FATAL_ERROR "Some of LLVM's libraries are not built yet. Run:\n"
    " cmake --build ${LLVM_BINARY_DIR} --target ${unbuilt_libraries}")
endif()

add_library(iselfuzz-llvm INTERFACE)
target_include_directories(iselfuzz-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(iselfuzz-llvm INTERFACE ${llvm_libraries})
# LLVM's headers must mean to us what they meant to its libraries.
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
list(FILTER llvm_definitions INCLUDE REGEX
  "_GLIBCXX_(ASSERTIONS|DEBUG|USE_CXX11_ABI=0)|_LIBCPP_|EXPENSIVE_CHECKS")
target_compile_options(iselfuzz-llvm INTERFACE ${llvm_definitions})
if(LLVM_ENABLE_ASSERTIONS)
  target_compile_options(iselfuzz-llvm INTERFACE -UNDEBUG)
else()
  target_compile_definitions(iselfuzz-llvm INTERFACE NDEBUG)
endif()
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(iselfuzz-llvm INTERFACE -fno-rtti)
endif()
# A worker starts anew after each compiler crash. Without PIE and unused shared
# libraries it has next to nothing to relocate or load.
target_link_options(iselfuzz-llvm INTERFACE
  -fuse-ld=lld -no-pie LINKER:--as-needed LINKER:--gc-sections)

# Sends LLVM's calls of each function to __wrap_<name>, in target/, though not
# always those within one object file. --undefined fetches the hook from its
# library, which comes before LLVM's on the command line. Both options pass over
# a name that only another version has.
set(hooks_header ${CMAKE_CURRENT_LIST_DIR}/../support/compat/Hooks.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hooks_header})
file(READ ${hooks_header} hooks)
string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" hooks "${hooks}")
foreach(name IN LISTS hooks ITEMS __sanitizer_cov_trace_pc_guard)
  target_link_options(iselfuzz-llvm INTERFACE
    LINKER:--wrap=${name} LINKER:--undefined=__wrap_${name})
endforeach()
