cmake_minimum_required(VERSION 3.25)
project(Toy C CXX)

if(NOT COMMAND add_iselfuzz)
  find_package(iselfuzz REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS backend/*.cpp)
add_library(toy STATIC ${sources})
target_link_libraries(toy PUBLIC iselfuzz::llvm)
target_include_directories(toy SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB descriptions CONFIGURE_DEPENDS backend/*.td)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  set(version_macros -DSINCE_LLVM_22)
endif()
function(toy_tablegen name action)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/ToyGen${name}.inc)
  add_custom_command(OUTPUT ${output} DEPENDS ${descriptions}
    COMMAND llvm-tblgen ${action} ${includes} ${version_macros}
      ToyMistakes.td --write-if-changed -o ${output}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/backend VERBATIM)
  target_sources(toy PRIVATE ${output})
endfunction()
toy_tablegen(AsmWriter -gen-asm-writer)
toy_tablegen(DAGISel -gen-dag-isel)
toy_tablegen(GlobalISel -gen-global-isel)
toy_tablegen(InstrInfo -gen-instr-info)
toy_tablegen(RegisterBank -gen-register-bank)
toy_tablegen(RegisterInfo -gen-register-info)
toy_tablegen(SubtargetInfo -gen-subtarget)

file(GLOB sources CONFIGURE_DEPENDS simulator/*.cpp)
add_executable(toy-sim ${sources})
target_link_libraries(toy-sim PRIVATE LLVMSupport)
target_include_directories(toy-sim SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_features(toy-sim PRIVATE cxx_std_17)

add_iselfuzz(iselfuzz-toy BACKEND Toy PROFILE toy.yaml LIBRARIES toy)
add_dependencies(iselfuzz-toy toy-sim)
