# Loads the CMake package of the LLVM that LLVM_DIR names, as a variable here or
# in the environment. Without it, takes the newest supported one of the system.

set(oldest_llvm 19)
set(newest_llvm 23)
set(supported_llvm_text "${oldest_llvm} to ${newest_llvm}")

if(NOT LLVM_DIR AND NOT "$ENV{LLVM_DIR}" STREQUAL "")
  set(LLVM_DIR "$ENV{LLVM_DIR}")
endif()
foreach(major RANGE ${newest_llvm} ${oldest_llvm} -1)
  if(NOT LLVM_DIR)
    find_package(LLVM ${major}.1 QUIET CONFIG HINTS /usr/lib/llvm-${major})
  endif()
endforeach()
if(NOT LLVM_DIR)
  message(FATAL_ERROR "Found no LLVM ${supported_llvm_text}. Install one, or "
    "set LLVM_DIR to its build tree or install prefix.")
endif()

# Left to itself, find_package would pass over an LLVM_DIR that does not suit
# it, and take another LLVM without a word.
cmake_path(ABSOLUTE_PATH LLVM_DIR NORMALIZE)
find_path(llvm_package LLVMConfig.cmake PATHS "${LLVM_DIR}"
  PATH_SUFFIXES lib/cmake/llvm lib64/cmake/llvm NO_DEFAULT_PATH NO_CACHE)
if(NOT llvm_package)
  message(FATAL_ERROR "LLVM_DIR is ${LLVM_DIR}, which has no LLVMConfig.cmake, "
    "nor has its lib/cmake/llvm. Name LLVM's build tree or install prefix.")
endif()
# The package of an unsupported version may not even load.
file(STRINGS "${llvm_package}/LLVMConfig.cmake" llvm_major
  REGEX "^set\\(LLVM_VERSION_MAJOR " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+" llvm_major "${llvm_major}")
if(llvm_major LESS oldest_llvm)
  message(FATAL_ERROR "${LLVM_DIR} holds LLVM ${llvm_major}, but iselfuzz links "
    "with LLVM ${supported_llvm_text}. To test an older version, from 16 on, "
    "give its llc to `iselfuzz run --llc`.")
elseif(llvm_major GREATER newest_llvm)
  message(WARNING "${LLVM_DIR} holds LLVM ${llvm_major}, which is newer than "
    "those that iselfuzz was tried with (${supported_llvm_text}). If it does not "
    "build, docs/internals/versions.md says what to change.")
endif()

unset(LLVM_DIR)
set(LLVM_DIR "${llvm_package}" CACHE PATH
  "LLVM's build tree, install prefix or CMake package" FORCE)
find_package(LLVM REQUIRED CONFIG NO_DEFAULT_PATH)
if(LLVM_ENABLE_SHARED_LIBS)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} has shared libraries only, which "
    "iselfuzz cannot hook into. Build it with -DBUILD_SHARED_LIBS=OFF.")
endif()
message(STATUS "Linking LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_DIR}, "
  "assertions ${LLVM_ENABLE_ASSERTIONS}")
