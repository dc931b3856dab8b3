# add_iselfuzz(<program> BACKEND <Name> PROFILE <file> LIBRARIES <library>...)
#
# Builds an iselfuzz program with one more backend, which the libraries define
# along with LLVMInitialize<Name>Target and its kin. See docs/own-backend.md.
function(add_iselfuzz program)
  cmake_parse_arguments(PARSE_ARGV 1 own "" "BACKEND;PROFILE" LIBRARIES)
  if(own_UNPARSED_ARGUMENTS OR NOT own_PROFILE OR NOT own_LIBRARIES
     OR NOT own_BACKEND MATCHES "^[A-Za-z0-9_]+$")
    message(FATAL_ERROR "Usage: add_iselfuzz(<program> BACKEND <Name> "
      "PROFILE <file> LIBRARIES <library>...)")
  endif()
  cmake_path(ABSOLUTE_PATH own_PROFILE NORMALIZE)
  if(NOT EXISTS "${own_PROFILE}")
    message(FATAL_ERROR "add_iselfuzz: there is no profile ${own_PROFILE}")
  endif()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}-backend.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OwnBackend.cpp.in"
    "${source}" @ONLY)
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE ${own_LIBRARIES} iselfuzz::program)
endfunction()
