# As much of LLVM's package as cmake/LinkLLVM.cmake reads. The test sets the rest.
set(LLVM_VERSION_MAJOR 19)
set(LLVM_PACKAGE_VERSION 19.1.0)
set(LLVM_BINARY_DIR llvm-build)
set(LLVM_DEFINITIONS "-D_DEBUG -D_GLIBCXX_ASSERTIONS")

function(llvm_map_components_to_libnames out)
  set(${out} LLVMCodeGen PARENT_SCOPE)
endfunction()

if(library)
  add_library(LLVMCodeGen STATIC IMPORTED)
  set_target_properties(LLVMCodeGen PROPERTIES IMPORTED_LOCATION ${library})
endif()
