// The enumerators of the newest LLVM, under any that is linked. One that it
// lacks gets a number that nothing has, so tables of meanings need no second
// version.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {
/// Where the numbers that nothing has begin.
inline constexpr unsigned FirstLacking = 60'000;
} // namespace iselfuzz

// NOLINTBEGIN(readability-identifier-naming): LLVM fixes these names.
// clang-format off
namespace llvm::TargetOpcode {
enum Lacking : unsigned {
  BeforeLacking = iselfuzz::FirstLacking,
#if LLVM_VERSION_MAJOR < 20
  G_ABDS, G_ABDU, G_ATOMICRMW_USUB_COND, G_ATOMICRMW_USUB_SAT, G_FATAN2, G_FPTOSI_SAT,
  G_FPTOUI_SAT, G_FSINCOS, G_STEP_VECTOR,
#endif
#if LLVM_VERSION_MAJOR < 21
  G_ATOMICRMW_FMAXIMUM, G_ATOMICRMW_FMINIMUM, G_FMAXIMUMNUM, G_FMINIMUMNUM, G_GET_ROUNDING,
  G_TRUNC_SSAT_S, G_TRUNC_SSAT_U, G_TRUNC_USAT_U,
#endif
#if LLVM_VERSION_MAJOR < 22
  G_FMODF, G_SAVGCEIL, G_SAVGFLOOR, G_SET_ROUNDING, G_UAVGCEIL, G_UAVGFLOOR,
#endif
#if LLVM_VERSION_MAJOR < 23
  G_ATOMICRMW_FMAXIMUMNUM, G_ATOMICRMW_FMINIMUMNUM, G_CLMUL, G_CTLS, G_FPEXTLOAD,
  G_FPTRUNCSTORE, G_MEMSET_INLINE, G_STRICT_FCMP, G_STRICT_FCMPS,
#endif
};
#if LLVM_VERSION_MAJOR < 23
inline constexpr auto G_CTLZ_ZERO_POISON = G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_POISON = G_CTTZ_ZERO_UNDEF;
#endif
} // namespace llvm::TargetOpcode

namespace llvm::ISD {
enum Lacking : unsigned {
  BeforeLacking = iselfuzz::FirstLacking,
#if LLVM_VERSION_MAJOR < 20
  ATOMIC_LOAD_USUB_COND, ATOMIC_LOAD_USUB_SAT, FATAN2, FMAXIMUMNUM, FMINIMUMNUM,
  TRUNCATE_SSAT_S, TRUNCATE_SSAT_U, TRUNCATE_USAT_U, VECTOR_FIND_LAST_ACTIVE,
#endif
#if LLVM_VERSION_MAJOR < 21
  ATOMIC_LOAD_FMAXIMUM, ATOMIC_LOAD_FMINIMUM, FMODF, GET_ACTIVE_LANE_MASK, PTRADD,
  AssertNoFPClass, POISON, PARTIAL_REDUCE_SMLA, PARTIAL_REDUCE_SUMLA, PARTIAL_REDUCE_UMLA,
#endif
#if LLVM_VERSION_MAJOR < 22
  CLMUL, CLMULH, CLMULR, CTLS, FMULADD, VECTOR_SPLICE_LEFT, VECTOR_SPLICE_RIGHT,
#else
  VECTOR_SPLICE,
#endif
#if LLVM_VERSION_MAJOR < 23
  ATOMIC_LOAD_FMAXIMUMNUM, ATOMIC_LOAD_FMINIMUMNUM, MASKED_SDIV, MASKED_SREM, MASKED_UDIV,
  MASKED_UREM, PDEP, PEXT, ABS_MIN_POISON, PSEUDO_FMAX, PSEUDO_FMIN,
#endif
};
#if LLVM_VERSION_MAJOR < 23
inline constexpr auto CTLZ_ZERO_POISON = CTLZ_ZERO_UNDEF, CTTZ_ZERO_POISON = CTTZ_ZERO_UNDEF;
#endif
} // namespace llvm::ISD

namespace llvm::Intrinsic {
enum Lacking : unsigned {
  BeforeLacking = iselfuzz::FirstLacking,
#if LLVM_VERSION_MAJOR < 20
  atan2, experimental_vector_extract_last_active, experimental_vector_match, fake_use,
  maximumnum, minimumnum, sincos,
#endif
#if LLVM_VERSION_MAJOR < 21
  modf, vector_deinterleave3, vector_deinterleave4, vector_deinterleave5, vector_deinterleave6,
  vector_deinterleave7, vector_deinterleave8, vector_interleave3, vector_interleave4,
  vector_interleave5, vector_interleave6, vector_interleave7, vector_interleave8,
#endif
#if LLVM_VERSION_MAJOR < 22
  clmul, vector_splice_left, vector_splice_right,
#else
  vector_splice,
#endif
#if LLVM_VERSION_MAJOR < 23
  masked_sdiv, masked_srem, masked_udiv, masked_urem, pdep, pext,
#endif
};
#if LLVM_VERSION_MAJOR < 20
inline constexpr auto stepvector = experimental_stepvector;
#endif
#if LLVM_VERSION_MAJOR < 22
inline constexpr auto vector_partial_reduce_add = experimental_vector_partial_reduce_add;
#endif
} // namespace llvm::Intrinsic

namespace iselfuzz {

/// The operations of atomicrmw that not every version has.
namespace rmw {
#if LLVM_VERSION_MAJOR >= 20
inline constexpr unsigned USubCond = AtomicRMWInst::USubCond, USubSat = AtomicRMWInst::USubSat;
#else
inline constexpr unsigned USubCond = FirstLacking, USubSat = FirstLacking + 1;
#endif
#if LLVM_VERSION_MAJOR >= 21
inline constexpr unsigned FMaximum = AtomicRMWInst::FMaximum, FMinimum = AtomicRMWInst::FMinimum;
#else
inline constexpr unsigned FMaximum = FirstLacking + 2, FMinimum = FirstLacking + 3;
#endif
#if LLVM_VERSION_MAJOR >= 23
inline constexpr unsigned FMaximumNum = AtomicRMWInst::FMaximumNum, FMinimumNum = AtomicRMWInst::FMinimumNum;
#else
inline constexpr unsigned FMaximumNum = FirstLacking + 4, FMinimumNum = FirstLacking + 5;
#endif
} // namespace rmw

#if LLVM_VERSION_MAJOR >= 22
inline constexpr unsigned PtrToAddrOpcode = Instruction::PtrToAddr;
#else
inline constexpr unsigned PtrToAddrOpcode = FirstLacking;
#endif

#if LLVM_VERSION_MAJOR >= 23
inline constexpr auto JumpOpcode = Instruction::UncondBr, BranchOpcode = Instruction::CondBr;
#else
inline constexpr auto JumpOpcode = Instruction::Br, BranchOpcode = Instruction::Br;
#endif

} // namespace iselfuzz
// clang-format on
// NOLINTEND(readability-identifier-naming)
