# `cmake --install` and the Debian package. The installed tree is laid out as the
# build tree is, since the program finds its files by its own path.

# As PROGRAMS, not TARGETS, so that --strip leaves them alone: coverage and
# backtraces read the program's own symbols.
install(PROGRAMS $<TARGET_FILE:iselfuzz> DESTINATION bin COMPONENT program)
install(DIRECTORY ${PROJECT_BINARY_DIR}/libexec/iselfuzz DESTINATION libexec
  COMPONENT program USE_SOURCE_PERMISSIONS FILES_MATCHING PATTERN runner-*
  PATTERN fork-server.so PATTERN qemu-*)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/iselfuzz DESTINATION share
  COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/iselfuzz
  COMPONENT program)
install(DIRECTORY docs examples DESTINATION share/doc/iselfuzz COMPONENT program
  USE_SOURCE_PERMISSIONS)

# Those that were built. Not their links: CPack would count each as a copy, and
# apt would then ask for gigabytes.
install(DIRECTORY ${PROJECT_BINARY_DIR}/bin/ DESTINATION bin COMPONENT engines
  USE_SOURCE_PERMISSIONS FILES_MATCHING REGEX "/iselfuzz-(libfuzzer|afl)$")
if(TARGET iselfuzz-afl-mutator)
  install(FILES $<TARGET_FILE:iselfuzz-afl-mutator> DESTINATION lib
    COMPONENT engines OPTIONAL)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The iselfuzz project" CACHE STRING
  "The Debian package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "Fuzzer and differential tester for LLVM's instruction selectors")
set(CPACK_PACKAGE_DESCRIPTION "\
Finds miscompiles, crashes and hangs in SelectionDAG, GlobalISel and FastISel,
and reduces each to a report. LLVM ${LLVM_PACKAGE_VERSION} is linked in.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# QEMU runs other machines' code, and llvm-reduce shrinks large cases.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qemu-user, llvm-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, libc6-dev-arm64-cross, libc6-dev-riscv64-cross")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "afl++, csmith, libcsmith-dev, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
