# Precompiles `header` for `target`, and again whenever clang would refuse the
# result. The build tool misses an upgraded system header, since a package's
# files keep the dates of its making.
function(precompile_header target header)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}-stale.h)
  if(NOT EXISTS ${stamp})
    file(TOUCH ${stamp})
  endif()
  target_precompile_headers(${target} PRIVATE ${header} ${stamp})
  # The driver would read it as C, and crash.
  add_custom_target(${target}-check BYPRODUCTS ${stamp} VERBATIM
    COMMENT "Checking the precompiled header"
    COMMAND sh -c [["$0" -cc1 -verify-pch -x c++ -std=c++20 "$1" 2>/dev/null || touch "$2"]]
      ${CMAKE_CXX_COMPILER} CMakeFiles/${target}.dir/cmake_pch.hxx.pch ${stamp})
  add_dependencies(${target} ${target}-check)
endfunction()
