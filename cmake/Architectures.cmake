# Takes in each folder of target/arch/. docs/internals/runner.md says what one may hold.

set(arch_folder ${PROJECT_SOURCE_DIR}/target/arch)
set(runner_folder ${PROJECT_SOURCE_DIR}/target/runner)
set(share_folder ${PROJECT_BINARY_DIR}/share/iselfuzz)

file(GLOB profiles CONFIGURE_DEPENDS ${arch_folder}/*/*.yaml)
foreach(profile IN LISTS profiles)
  if(profile MATCHES "([^/]+)/backend.yaml$")
    configure_file(${profile} ${share_folder}/backends/${CMAKE_MATCH_1}.yaml COPYONLY)
  else()
    cmake_path(GET profile STEM name)
    configure_file(${profile} ${share_folder}/profiles/${name}.yaml COPYONLY)
    list(APPEND profile_names ${name})
  endif()
endforeach()

# Each file NAME.cpp defines NAMEArchitecture.
file(GLOB architectures CONFIGURE_DEPENDS ${arch_folder}/*/*.cpp)
list(TRANSFORM architectures REPLACE "^.*/(.*)\\.cpp$" "\\1Architecture")
list(JOIN architectures , architectures)
set_source_files_properties(${arch_folder}/Architecture.cpp PROPERTIES
  COMPILE_DEFINITIONS ISELFUZZ_ARCHITECTURES=${architectures})

# What findings' reproducers are made from.
set(evidence_folder ${share_folder}/evidence)
copy_files(triage/evidence/templates ${evidence_folder})
configure_file(triage/evidence/upstream.txt ${evidence_folder}/ COPYONLY)
configure_file(${arch_folder}/common.s ${evidence_folder}/ COPYONLY)

# What the other runners are built from, when they are first needed.
set(sources_folder ${share_folder}/runner)
foreach(file exec/Arena.h exec/Wire.h runner/Main.cpp)
  configure_file(target/${file} ${sources_folder}/target/${file} COPYONLY)
endforeach()
copy_files(${runner_folder}/entry ${sources_folder}/target/runner/entry)
copy_files(${runner_folder}/board ${sources_folder}/target/runner/board)
file(GLOB runtime_folders CONFIGURE_DEPENDS ${arch_folder}/*/runtime)
foreach(folder ${runner_folder}/runtime ${runtime_folders})
  copy_files(${folder} ${sources_folder}/runtime)
endforeach()
file(GLOB entry_folders CONFIGURE_DEPENDS RELATIVE ${arch_folder} ${arch_folder}/*/entry)
foreach(folder IN LISTS entry_folders)
  cmake_path(GET folder PARENT_PATH name)
  copy_files(${arch_folder}/${folder} ${sources_folder}/arch/${name})
endforeach()

# Never built: it gives the linter the flags of the 16-bit targets' boards.
file(GLOB board_sources CONFIGURE_DEPENDS ${runner_folder}/board/*.cpp
  ${arch_folder}/avr/entry/*.cpp ${arch_folder}/msp430/entry/*.cpp)
add_library(boards OBJECT EXCLUDE_FROM_ALL ${board_sources})
target_include_directories(boards PRIVATE
  ${runner_folder}/board ${runner_folder}/runtime ${PROJECT_SOURCE_DIR}/target/exec)

add_custom_target(runners)
# The entry code does not keep a frame pointer.
set_source_files_properties(${runner_folder}/Main.cpp PROPERTIES
  COMPILE_OPTIONS "-fomit-frame-pointer;-mno-stackrealign")

# Cross-compiles libexec/iselfuzz/runner-NAME, with the entry code in the file
# `entry` of the caller's folder, where @name@ stands for a variable of the
# caller's. Clang's flags follow it, and then, after
# LLVM_MC, any that llvm-mc needs to make a reproducer's object of the same ABI.
# A runner is freestanding, so the host's clang and lld are all that it takes.
function(add_runner name entry)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" LLVM_MC)
  set(flags ${given_UNPARSED_ARGUMENTS} -fforce-enable-int128)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${entry} ${evidence_folder}/${name}.entry.s @ONLY)
  set(entry ${evidence_folder}/${name}.entry.s)
  set(runner runner-${name})
  add_custom_command(OUTPUT ${runner}-start.o VERBATIM
    COMMAND ${CMAKE_CXX_COMPILER} ${given_UNPARSED_ARGUMENTS} -fno-pic
      -Qunused-arguments -I${PROJECT_SOURCE_DIR} "-DENTRY_CODE=\"${entry}\""
      -c ${runner_folder}/Start.S -o ${runner}-start.o
    DEPENDS ${runner_folder}/Start.S ${arch_folder}/common.s ${entry})
  file(GLOB helpers CONFIGURE_DEPENDS
    ${runner_folder}/runtime/*.cpp ${CMAKE_CURRENT_LIST_DIR}/runtime/*.cpp)
  add_executable(${runner} ${runner_folder}/Main.cpp ${runner}-start.o ${helpers})
  target_include_directories(${runner} PRIVATE
    ${PROJECT_SOURCE_DIR} ${runner_folder}/runtime)
  # Vector instructions are slow under QEMU. The last flags undo what CXXFLAGS
  # may hold for the host.
  target_compile_options(${runner} PRIVATE ${flags} -O2 -Wall -Wextra -Werror
    -ffreestanding -nostdlibinc -fno-exceptions -fno-rtti -fno-pic
    -fno-vectorize -fno-slp-vectorize -fvisibility=hidden -fno-stack-protector
    -fno-sanitize=all)
  # Below the arena, and within a direct call's reach of its image.
  target_link_options(${runner} PRIVATE ${flags} -nostdlib -static -fuse-ld=lld
    LINKER:--image-base=0x3000000 -fno-sanitize=all)
  set_target_properties(${runner} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/iselfuzz)
  add_dependencies(runners ${runner})

  file(CONFIGURE OUTPUT ${evidence_folder}/${name}.flags CONTENT "${flags}")
  file(CONFIGURE OUTPUT ${evidence_folder}/${name}.mc-flags CONTENT "${given_LLVM_MC}")
endfunction()

file(GLOB runner_lists CONFIGURE_DEPENDS ${arch_folder}/*/runners.cmake)
foreach(runner_list IN LISTS runner_lists)
  include(${runner_list})
endforeach()
