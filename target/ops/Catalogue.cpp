// The rows of the catalogue. The generators draw them in this order, so a row
// that is moved changes what a seed gives.

#include "target/ops/Operation.h"

#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/IR/Instruction.h"

// An enumerator that LLVM 19 lacks.
#if LLVM_VERSION_MAJOR >= 22
#define NEW(Enumerator) Enumerator
#else
#define NEW(Enumerator)                                                        \
  {                                                                            \
  }
#endif

namespace iselfuzz {

using namespace TargetOpcode;
using enum TypeRule;
using F = Family;
using I = Instruction;
using In = Intrinsic::IndependentIntrinsics;

// clang-format off
static constexpr Operation Rows[] = {
  // Artifacts.
  {G_MERGE_VALUES, {}, 0, Merge, 14, F::Artifact},
  {G_UNMERGE_VALUES, {}, 0, Unmerge, 24, F::Artifact},
  {G_BUILD_VECTOR, {}, ISD::BUILD_VECTOR, BuildVector, 6, F::Artifact},
  {G_BUILD_VECTOR_TRUNC, {}, ISD::BUILD_VECTOR, BuildVectorTrunc, 3},
  {G_CONCAT_VECTORS, {}, ISD::CONCAT_VECTORS, Concat, 12, F::Artifact},
  {G_EXTRACT, {}, 0, Extract, 8, F::Artifact},
  {G_INSERT, {}, 0, Insert, 8, F::Artifact},
  {G_ANYEXT, {}, ISD::ANY_EXTEND, Extend, 6, F::Artifact | F::IntegerCast},
  {G_SEXT, I::SExt, ISD::SIGN_EXTEND, Extend, 9, F::Artifact | F::Move | F::IntegerCast},
  {G_ZEXT, I::ZExt, ISD::ZERO_EXTEND, Extend, 9, F::Artifact | F::Move | F::IntegerCast},
  {G_TRUNC, I::Trunc, ISD::TRUNCATE, Truncate, 14, F::Artifact | F::Move | F::IntegerCast},
  {G_BITCAST, I::BitCast, ISD::BITCAST, Bitcast, 10, F::Move},
  {G_IMPLICIT_DEF, {}, ISD::UNDEF, Undefined, 0.5, F::Artifact},
  {G_FREEZE, I::Freeze, ISD::FREEZE, Copy, 2, F::Move},
  {G_CONSTANT_FOLD_BARRIER, {}, 0, Copy, 0.5, 0, 19},
  {G_CONSTANT, {}, ISD::Constant, Constant, 1, F::Artifact},
  {G_FCONSTANT, {}, ISD::ConstantFP, FloatConstant, 1},

  // Control flow.
  {G_PHI, I::PHI, 0, Phi, 9, F::Move | F::Branch},
  {G_BRJT, I::Switch, ISD::BR_JT, JumpTable, 3, F::Branch},

  // Integers.
  {G_ADD, I::Add, ISD::ADD, Integer, 4},
  {G_SUB, I::Sub, ISD::SUB, Integer, 4},
  {G_AND, I::And, ISD::AND, Integer, 4},
  {G_OR, I::Or, ISD::OR, Integer, 4},
  {G_XOR, I::Xor, ISD::XOR, Integer, 4},
  {G_MUL, I::Mul, ISD::MUL, Integer, 3},
  {G_UMULH, {}, ISD::MULHU, Integer, 1.5},
  {G_SMULH, {}, ISD::MULHS, Integer, 1.5},
  {G_SMIN, In::smin, ISD::SMIN, Integer, 1.5},
  {G_SMAX, In::smax, ISD::SMAX, Integer, 1.5},
  {G_UMIN, In::umin, ISD::UMIN, Integer, 1.5},
  {G_UMAX, In::umax, ISD::UMAX, Integer, 1.5},
  {G_ABS, In::abs, ISD::ABS, Integer, 1.5},
  {G_UADDSAT, In::uadd_sat, ISD::UADDSAT, Integer, 1.5},
  {G_SADDSAT, In::sadd_sat, ISD::SADDSAT, Integer, 1.5},
  {G_USUBSAT, In::usub_sat, ISD::USUBSAT, Integer, 1.5},
  {G_SSUBSAT, In::ssub_sat, ISD::SSUBSAT, Integer, 1.5},
  {G_BITREVERSE, In::bitreverse, ISD::BITREVERSE, Integer, 1.5},
  {NEW(G_ABDS), {}, ISD::ABDS, Integer, 0.7, F::AbsoluteDifference, 22},
  {NEW(G_ABDU), {}, ISD::ABDU, Integer, 0.7, F::AbsoluteDifference, 22},
  {NEW(G_UAVGFLOOR), {}, ISD::AVGFLOORU, Integer, 0.7, F::CombinerOnly, 22},
  {NEW(G_UAVGCEIL), {}, ISD::AVGCEILU, Integer, 0.7, F::CombinerOnly, 22},
  {NEW(G_SAVGFLOOR), {}, ISD::AVGFLOORS, Integer, 0.7, F::CombinerOnly, 22},
  {NEW(G_SAVGCEIL), {}, ISD::AVGCEILS, Integer, 0.7, F::CombinerOnly, 22},
  {G_BSWAP, In::bswap, ISD::BSWAP, ByteSwap, 2},
  {G_SDIV, I::SDiv, ISD::SDIV, Divide, 1.5, F::Division},
  {G_UDIV, I::UDiv, ISD::UDIV, Divide, 1.5, F::Division},
  {G_SREM, I::SRem, ISD::SREM, Divide, 1.5, F::Division},
  {G_UREM, I::URem, ISD::UREM, Divide, 1.5, F::Division},
  {G_SDIVREM, {}, ISD::SDIVREM, Divide, 1.5, F::Division},
  {G_UDIVREM, {}, ISD::UDIVREM, Divide, 1.5, F::Division},
  {G_SHL, I::Shl, ISD::SHL, Shift, 5},
  {G_LSHR, I::LShr, ISD::SRL, Shift, 5},
  {G_ASHR, I::AShr, ISD::SRA, Shift, 5},
  {G_USHLSAT, In::ushl_sat, ISD::USHLSAT, Shift, 1},
  {G_SSHLSAT, In::sshl_sat, ISD::SSHLSAT, Shift, 1},
  {G_ROTL, {}, ISD::ROTL, Rotate, 2},
  {G_ROTR, {}, ISD::ROTR, Rotate, 2},
  {G_FSHL, In::fshl, ISD::FSHL, Rotate, 2},
  {G_FSHR, In::fshr, ISD::FSHR, Rotate, 2},
  {G_CTLZ, In::ctlz, ISD::CTLZ, Count, 1.2},
  {G_CTTZ, In::cttz, ISD::CTTZ, Count, 1.2},
  {G_CTPOP, In::ctpop, ISD::CTPOP, Count, 1.2},
  {G_CTLZ_ZERO_UNDEF, In::ctlz, ISD::CTLZ_ZERO_UNDEF, Count, 1.2},
  {G_CTTZ_ZERO_UNDEF, In::cttz, ISD::CTTZ_ZERO_UNDEF, Count, 1.2},
  {G_UADDO, In::uadd_with_overflow, ISD::UADDO, Overflow, 1.5, F::CarryOut},
  {G_USUBO, In::usub_with_overflow, ISD::USUBO, Overflow, 1.5, F::CarryOut},
  {G_SADDO, In::sadd_with_overflow, ISD::SADDO, Overflow, 1.5, F::CarryOut},
  {G_SSUBO, In::ssub_with_overflow, ISD::SSUBO, Overflow, 1.5, F::CarryOut},
  {G_UMULO, In::umul_with_overflow, ISD::UMULO, Overflow, 1.5},
  {G_SMULO, In::smul_with_overflow, ISD::SMULO, Overflow, 1.5},
  {G_UADDE, {}, ISD::UADDO_CARRY, Overflow, 2, F::CarryIn | F::CarryOut},
  {G_USUBE, {}, ISD::USUBO_CARRY, Overflow, 2, F::CarryIn | F::CarryOut},
  {G_SADDE, {}, ISD::SADDO_CARRY, Overflow, 2, F::CarryIn | F::CarryOut},
  {G_SSUBE, {}, ISD::SSUBO_CARRY, Overflow, 2, F::CarryIn | F::CarryOut},
  {G_SMULFIX, In::smul_fix, ISD::SMULFIX, FixedPoint, 0.15},
  {G_UMULFIX, In::umul_fix, ISD::UMULFIX, FixedPoint, 0.15},
  {G_SMULFIXSAT, In::smul_fix_sat, ISD::SMULFIXSAT, FixedPoint, 0.15},
  {G_UMULFIXSAT, In::umul_fix_sat, ISD::UMULFIXSAT, FixedPoint, 0.15},
  {G_SDIVFIX, In::sdiv_fix, ISD::SDIVFIX, FixedPoint, 0.15, F::Division},
  {G_UDIVFIX, In::udiv_fix, ISD::UDIVFIX, FixedPoint, 0.15, F::Division},
  {G_SDIVFIXSAT, In::sdiv_fix_sat, ISD::SDIVFIXSAT, FixedPoint, 0.15, F::Division},
  {G_UDIVFIXSAT, In::udiv_fix_sat, ISD::UDIVFIXSAT, FixedPoint, 0.15, F::Division},
  {G_SEXT_INREG, {}, ISD::SIGN_EXTEND_INREG, SignExtendInReg, 4},
  {G_SBFX, {}, 0, BitField, 2, F::CombinerOnly},
  {G_UBFX, {}, 0, BitField, 2, F::CombinerOnly},
  {G_ASSERT_SEXT, {}, ISD::AssertSext, Assert, 0.7},
  {G_ASSERT_ZEXT, {}, ISD::AssertZext, Assert, 0.7},
  {NEW(G_TRUNC_SSAT_S), {}, NEW(ISD::TRUNCATE_SSAT_S), SaturatingTruncate, 0.7, F::CombinerOnly, 22},
  {NEW(G_TRUNC_SSAT_U), {}, NEW(ISD::TRUNCATE_SSAT_U), SaturatingTruncate, 0.7, F::CombinerOnly, 22},
  {NEW(G_TRUNC_USAT_U), {}, NEW(ISD::TRUNCATE_USAT_U), SaturatingTruncate, 0.7, F::CombinerOnly, 22},
  {G_ICMP, I::ICmp, ISD::SETCC, Compare, 6},
  {G_SCMP, In::scmp, ISD::SCMP, ThreeWay, 1, 0, 19},
  {G_UCMP, In::ucmp, ISD::UCMP, ThreeWay, 1, 0, 19},
  {G_SELECT, I::Select, ISD::SELECT, Select, 6},

  // Vectors.
  {G_EXTRACT_VECTOR_ELT, I::ExtractElement, ISD::EXTRACT_VECTOR_ELT, ExtractElement, 6, F::Move},
  {G_INSERT_VECTOR_ELT, I::InsertElement, ISD::INSERT_VECTOR_ELT, InsertElement, 6, F::Move},
  {G_SHUFFLE_VECTOR, I::ShuffleVector, ISD::VECTOR_SHUFFLE, Shuffle, 10},
  // LLVM 19 has it, but its verifier wants the part to have the whole's type.
  {G_EXTRACT_SUBVECTOR, In::vector_extract, ISD::EXTRACT_SUBVECTOR, ExtractSubvector, 2, 0, 22},
  {G_INSERT_SUBVECTOR, In::vector_insert, ISD::INSERT_SUBVECTOR, InsertSubvector, 2, 0, 19},
  {G_VECTOR_COMPRESS, In::experimental_vector_compress, ISD::VECTOR_COMPRESS, Compress, 1, 0, 19},
  {G_VECREDUCE_ADD, In::vector_reduce_add, ISD::VECREDUCE_ADD, Reduce, 1},
  {G_VECREDUCE_MUL, In::vector_reduce_mul, ISD::VECREDUCE_MUL, Reduce, 1},
  {G_VECREDUCE_AND, In::vector_reduce_and, ISD::VECREDUCE_AND, Reduce, 1},
  {G_VECREDUCE_OR, In::vector_reduce_or, ISD::VECREDUCE_OR, Reduce, 1},
  {G_VECREDUCE_XOR, In::vector_reduce_xor, ISD::VECREDUCE_XOR, Reduce, 1},
  {G_VECREDUCE_SMAX, In::vector_reduce_smax, ISD::VECREDUCE_SMAX, Reduce, 1},
  {G_VECREDUCE_SMIN, In::vector_reduce_smin, ISD::VECREDUCE_SMIN, Reduce, 1},
  {G_VECREDUCE_UMAX, In::vector_reduce_umax, ISD::VECREDUCE_UMAX, Reduce, 1},
  {G_VECREDUCE_UMIN, In::vector_reduce_umin, ISD::VECREDUCE_UMIN, Reduce, 1},
  {G_VECREDUCE_FADD, In::vector_reduce_fadd, ISD::VECREDUCE_FADD, FloatReduce, 0.4},
  {G_VECREDUCE_FMUL, In::vector_reduce_fmul, ISD::VECREDUCE_FMUL, FloatReduce, 0.4},
  {G_VECREDUCE_FMAX, In::vector_reduce_fmax, ISD::VECREDUCE_FMAX, FloatReduce, 0.4},
  {G_VECREDUCE_FMIN, In::vector_reduce_fmin, ISD::VECREDUCE_FMIN, FloatReduce, 0.4},
  {G_VECREDUCE_FMAXIMUM, In::vector_reduce_fmaximum, ISD::VECREDUCE_FMAXIMUM, FloatReduce, 0.4, 0, 19},
  {G_VECREDUCE_FMINIMUM, In::vector_reduce_fminimum, ISD::VECREDUCE_FMINIMUM, FloatReduce, 0.4, 0, 19},
  {G_VECREDUCE_SEQ_FADD, In::vector_reduce_fadd, ISD::VECREDUCE_SEQ_FADD, OrderedReduce, 0.5},
  {G_VECREDUCE_SEQ_FMUL, In::vector_reduce_fmul, ISD::VECREDUCE_SEQ_FMUL, OrderedReduce, 0.5},

  // Floating point.
  {G_FADD, I::FAdd, ISD::FADD, Float, 1.2},
  {G_FSUB, I::FSub, ISD::FSUB, Float, 1.2},
  {G_FMUL, I::FMul, ISD::FMUL, Float, 1.2},
  {G_FDIV, I::FDiv, ISD::FDIV, Float, 1.2},
  {G_FMA, In::fma, ISD::FMA, Float, 1.2},
  {G_FNEG, I::FNeg, ISD::FNEG, Float, 1.2},
  {G_FABS, In::fabs, ISD::FABS, Float, 1.2},
  {G_FMAD, {}, ISD::FMAD, Float, 0.4},
  {G_FREM, I::FRem, ISD::FREM, Float, 0.4},
  {G_FSQRT, In::sqrt, ISD::FSQRT, Float, 0.4},
  {G_FCANONICALIZE, In::canonicalize, ISD::FCANONICALIZE, Float, 0.4},
  {G_FMINNUM, In::minnum, ISD::FMINNUM, Float, 0.4},
  {G_FMAXNUM, In::maxnum, ISD::FMAXNUM, Float, 0.4},
  {G_FMINNUM_IEEE, {}, ISD::FMINNUM_IEEE, Float, 0.4},
  {G_FMAXNUM_IEEE, {}, ISD::FMAXNUM_IEEE, Float, 0.4},
  {G_FMINIMUM, In::minimum, ISD::FMINIMUM, Float, 0.4},
  {G_FMAXIMUM, In::maximum, ISD::FMAXIMUM, Float, 0.4},
  {G_FCEIL, In::ceil, ISD::FCEIL, Float, 0.4},
  {G_FFLOOR, In::floor, ISD::FFLOOR, Float, 0.4},
  {G_FRINT, In::rint, ISD::FRINT, Float, 0.4},
  {G_FNEARBYINT, In::nearbyint, ISD::FNEARBYINT, Float, 0.4},
  {G_INTRINSIC_TRUNC, In::trunc, ISD::FTRUNC, Float, 0.4},
  {G_INTRINSIC_ROUND, In::round, ISD::FROUND, Float, 0.4},
  {G_INTRINSIC_ROUNDEVEN, In::roundeven, ISD::FROUNDEVEN, Float, 0.4},
  {NEW(G_FMINIMUMNUM), NEW(In::minimumnum), NEW(ISD::FMINIMUMNUM), Float, 0.4, 0, 22},
  {NEW(G_FMAXIMUMNUM), NEW(In::maximumnum), NEW(ISD::FMAXIMUMNUM), Float, 0.4, 0, 22},
  {NEW(G_FMODF), NEW(In::modf), NEW(ISD::FMODF), Float, 0.4, 0, 22},
  {G_STRICT_FADD, {}, ISD::STRICT_FADD, Float, 0.1},
  {G_STRICT_FSUB, {}, ISD::STRICT_FSUB, Float, 0.1},
  {G_STRICT_FMUL, {}, ISD::STRICT_FMUL, Float, 0.1},
  {G_STRICT_FDIV, {}, ISD::STRICT_FDIV, Float, 0.1},
  {G_STRICT_FREM, {}, ISD::STRICT_FREM, Float, 0.1},
  {G_STRICT_FMA, {}, ISD::STRICT_FMA, Float, 0.1},
  {G_STRICT_FSQRT, {}, ISD::STRICT_FSQRT, Float, 0.1},
  {G_STRICT_FLDEXP, {}, ISD::STRICT_FLDEXP, FloatScale, 0.1, 0, 19},
  {G_FCMP, I::FCmp, ISD::SETCC, FloatCompare, 3},
  {G_IS_FPCLASS, In::is_fpclass, ISD::IS_FPCLASS, FloatClass, 1.5},
  {G_FCOPYSIGN, In::copysign, ISD::FCOPYSIGN, CopySign, 1.5},
  {G_FPEXT, I::FPExt, ISD::FP_EXTEND, FloatExtend, 1.5},
  {G_FPTRUNC, I::FPTrunc, ISD::FP_ROUND, FloatTruncate, 1.5},
  {G_FPTOSI, I::FPToSI, ISD::FP_TO_SINT, FloatToInteger, 1.2},
  {G_FPTOUI, I::FPToUI, ISD::FP_TO_UINT, FloatToInteger, 1.2},
  {NEW(G_FPTOSI_SAT), In::fptosi_sat, ISD::FP_TO_SINT_SAT, FloatToInteger, 1.2, F::SaturatingConversion, 22},
  {NEW(G_FPTOUI_SAT), In::fptoui_sat, ISD::FP_TO_UINT_SAT, FloatToInteger, 1.2, F::SaturatingConversion, 22},
  {G_LROUND, In::lround, ISD::LROUND, FloatToLong, 0.3},
  {G_LLROUND, In::llround, ISD::LLROUND, FloatToLong, 0.3},
  {G_INTRINSIC_LRINT, In::lrint, ISD::LRINT, FloatToLong, 0.3},
  {G_INTRINSIC_LLRINT, In::llrint, ISD::LLRINT, FloatToLong, 0.3, 0, 19},
  {G_SITOFP, I::SIToFP, ISD::SINT_TO_FP, IntegerToFloat, 1.5},
  {G_UITOFP, I::UIToFP, ISD::UINT_TO_FP, IntegerToFloat, 1.5},
  {G_FLDEXP, In::ldexp, ISD::FLDEXP, FloatScale, 0.4, 0, 19},
  {G_FFREXP, In::frexp, ISD::FFREXP, FloatSplit, 0.4, 0, 19},

  // Their results are not exact, so only the compiler's own health is judged.
  {G_FPOWI, In::powi, ISD::FPOWI, FloatScale, 0.1, F::Inexact},
  {G_FPOW, In::pow, ISD::FPOW, Float, 0.05, F::Inexact},
  {G_FEXP, In::exp, ISD::FEXP, Float, 0.05, F::Inexact},
  {G_FEXP2, In::exp2, ISD::FEXP2, Float, 0.05, F::Inexact},
  {G_FLOG, In::log, ISD::FLOG, Float, 0.05, F::Inexact},
  {G_FLOG2, In::log2, ISD::FLOG2, Float, 0.05, F::Inexact},
  {G_FLOG10, In::log10, ISD::FLOG10, Float, 0.05, F::Inexact},
  {G_FSIN, In::sin, ISD::FSIN, Float, 0.05, F::Inexact},
  {G_FCOS, In::cos, ISD::FCOS, Float, 0.05, F::Inexact},
  {G_FEXP10, In::exp10, ISD::FEXP10, Float, 0.05, F::Inexact, 19},
  {G_FTAN, In::tan, ISD::FTAN, Float, 0.05, F::Inexact, 19},
  {G_FACOS, In::acos, ISD::FACOS, Float, 0.05, F::Inexact, 19},
  {G_FASIN, In::asin, ISD::FASIN, Float, 0.05, F::Inexact, 19},
  {G_FATAN, In::atan, ISD::FATAN, Float, 0.05, F::Inexact, 19},
  {G_FCOSH, In::cosh, ISD::FCOSH, Float, 0.05, F::Inexact, 19},
  {G_FSINH, In::sinh, ISD::FSINH, Float, 0.05, F::Inexact, 19},
  {G_FTANH, In::tanh, ISD::FTANH, Float, 0.05, F::Inexact, 19},
  {NEW(G_FATAN2), NEW(In::atan2), NEW(ISD::FATAN2), Float, 0.05, F::Inexact, 22},
  {NEW(G_FSINCOS), NEW(In::sincos), ISD::FSINCOS, Float, 0.05, F::Inexact, 22},

  // Pointers.
  {G_PTR_ADD, I::GetElementPtr, NEW(ISD::PTRADD), PointerAdd, 8, F::Glue},
  {G_PTRMASK, In::ptrmask, 0, PointerMask, 5},
  {G_PTRTOINT, I::PtrToInt, 0, PointerToInteger, 8},
  {G_INTTOPTR, I::IntToPtr, 0, IntegerToPointer, 1.5},
  {G_ADDRSPACE_CAST, I::AddrSpaceCast, ISD::ADDRSPACECAST, SpaceCast, 12},
  {G_ASSERT_ALIGN, {}, ISD::AssertAlign, AssertAlign, 1},

  // Memory.
  {G_LOAD, I::Load, ISD::LOAD, Load, 7, F::Move | F::Access},
  {G_SEXTLOAD, {}, ISD::LOAD, ExtendingLoad, 3},
  {G_ZEXTLOAD, {}, ISD::LOAD, ExtendingLoad, 3},
  {G_STORE, I::Store, ISD::STORE, Store, 9, F::Move | F::Access},
  {G_INDEXED_LOAD, {}, ISD::LOAD, IndexedLoad, 0.2, F::CombinerOnly},
  {G_INDEXED_SEXTLOAD, {}, ISD::LOAD, IndexedExtendingLoad, 0.1, F::CombinerOnly},
  {G_INDEXED_ZEXTLOAD, {}, ISD::LOAD, IndexedExtendingLoad, 0.1, F::CombinerOnly},
  {G_INDEXED_STORE, {}, ISD::STORE, IndexedStore, 0.2, F::CombinerOnly},
  {G_MEMCPY, In::memcpy, 0, Transfer, 1},
  {G_MEMCPY_INLINE, In::memcpy_inline, 0, Transfer, 1},
  {G_MEMMOVE, In::memmove, 0, Transfer, 1},
  {G_MEMSET, In::memset, 0, Fill, 1},
  {G_BZERO, {}, 0, Fill, 0.1, F::CombinerOnly},
  {G_ATOMIC_CMPXCHG, I::AtomicCmpXchg, ISD::ATOMIC_CMP_SWAP, CompareExchange, 0.4, F::Atomic},
  {G_ATOMIC_CMPXCHG_WITH_SUCCESS, I::AtomicCmpXchg, ISD::ATOMIC_CMP_SWAP_WITH_SUCCESS, CompareExchange, 0.4, F::Atomic},
  {G_ATOMICRMW_XCHG, I::AtomicRMW, ISD::ATOMIC_SWAP, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_ADD, I::AtomicRMW, ISD::ATOMIC_LOAD_ADD, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_SUB, I::AtomicRMW, ISD::ATOMIC_LOAD_SUB, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_AND, I::AtomicRMW, ISD::ATOMIC_LOAD_AND, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_NAND, I::AtomicRMW, ISD::ATOMIC_LOAD_NAND, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_OR, I::AtomicRMW, ISD::ATOMIC_LOAD_OR, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_XOR, I::AtomicRMW, ISD::ATOMIC_LOAD_XOR, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_MAX, I::AtomicRMW, ISD::ATOMIC_LOAD_MAX, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_MIN, I::AtomicRMW, ISD::ATOMIC_LOAD_MIN, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_UMAX, I::AtomicRMW, ISD::ATOMIC_LOAD_UMAX, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_UMIN, I::AtomicRMW, ISD::ATOMIC_LOAD_UMIN, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_UINC_WRAP, I::AtomicRMW, ISD::ATOMIC_LOAD_UINC_WRAP, AtomicInteger, 0.15, F::Atomic},
  {G_ATOMICRMW_UDEC_WRAP, I::AtomicRMW, ISD::ATOMIC_LOAD_UDEC_WRAP, AtomicInteger, 0.15, F::Atomic},
  {NEW(G_ATOMICRMW_USUB_COND), I::AtomicRMW, NEW(ISD::ATOMIC_LOAD_USUB_COND), AtomicInteger, 0.1, F::Atomic, 22},
  {NEW(G_ATOMICRMW_USUB_SAT), I::AtomicRMW, NEW(ISD::ATOMIC_LOAD_USUB_SAT), AtomicInteger, 0.1, F::Atomic, 22},
  {G_ATOMICRMW_FADD, I::AtomicRMW, ISD::ATOMIC_LOAD_FADD, AtomicFloat, 0.05, F::Atomic},
  {G_ATOMICRMW_FSUB, I::AtomicRMW, ISD::ATOMIC_LOAD_FSUB, AtomicFloat, 0.05, F::Atomic},
  {G_ATOMICRMW_FMAX, I::AtomicRMW, ISD::ATOMIC_LOAD_FMAX, AtomicFloat, 0.05, F::Atomic},
  {G_ATOMICRMW_FMIN, I::AtomicRMW, ISD::ATOMIC_LOAD_FMIN, AtomicFloat, 0.05, F::Atomic},
  {NEW(G_ATOMICRMW_FMAXIMUM), I::AtomicRMW, NEW(ISD::ATOMIC_LOAD_FMAXIMUM), AtomicFloat, 0.05, F::Atomic, 22},
  {NEW(G_ATOMICRMW_FMINIMUM), I::AtomicRMW, NEW(ISD::ATOMIC_LOAD_FMINIMUM), AtomicFloat, 0.05, F::Atomic, 22},
  {G_CONSTANT_POOL, {}, ISD::ConstantPool, ConstantPool, 1, F::Global, 19},
  {G_DYN_STACKALLOC, {}, ISD::DYNAMIC_STACKALLOC, DynamicStack, 2, F::DynamicAlloca},
  {G_STACKRESTORE, In::stackrestore, ISD::STACKRESTORE, DynamicStack, 0.5, 0, 19},
  {G_FENCE, I::Fence, ISD::ATOMIC_FENCE, Fence, 0.3, F::Atomic},
  {G_PREFETCH, In::prefetch, ISD::PREFETCH, Prefetch, 0.3, 0, 19},

  // Built around the others.
  {G_BR, I::Br, ISD::BR, None, 0, F::Branch | F::Glue},
  {G_BRCOND, I::Br, ISD::BRCOND, None, 0, F::Branch | F::Glue},
  {G_JUMP_TABLE, I::Switch, ISD::JumpTable, None, 0, F::Branch},
  {G_FRAME_INDEX, I::Alloca, ISD::FrameIndex, None, 0, F::Glue},
  {G_GLOBAL_VALUE, {}, ISD::GlobalAddress, None, 0, F::Global},
  {G_STACKSAVE, In::stacksave, ISD::STACKSAVE},

  // Without a generic opcode.
  {0, I::Call, 0, None, 0, F::Call},
  {0, I::Ret, 0, None, 0, F::Glue},
  {0, I::ExtractValue, 0, None, 0, F::Glue},
  {0, I::InsertValue, 0, None, 0, F::Glue},
  {0, In::fmuladd, NEW(ISD::FMULADD)},
  {0, In::vector_reverse, ISD::VECTOR_REVERSE},
  {0, In::memset_inline},
  {0, In::masked_load, ISD::MLOAD},
  {0, In::masked_store, ISD::MSTORE},
  {0, In::masked_gather, ISD::MGATHER},
  {0, In::masked_scatter, ISD::MSCATTER},
  {0, In::masked_expandload, ISD::MLOAD},
  {0, In::masked_compressstore, ISD::MSTORE},
  {0, In::arithmetic_fence, ISD::ARITH_FENCE, Float, 0.2, F::Uncommon},
  {0, In::get_active_lane_mask, NEW(ISD::GET_ACTIVE_LANE_MASK), LaneMask, 1, F::Uncommon},
  {0, In::experimental_cttz_elts, 0, CountLanes, 1.5, F::Uncommon, 19},
  {0, In::vector_interleave2, ISD::VECTOR_INTERLEAVE, Interleave, 0.5, F::Uncommon, 19},
  {0, In::vector_deinterleave2, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.5, F::Uncommon, 19},
#if LLVM_VERSION_MAJOR >= 22
  {0, In::clmul, ISD::CLMUL, Integer, 1.5, F::Uncommon, 22},
  {0, In::experimental_vector_extract_last_active, 0, Vector, 1, F::Uncommon, 22},
  {0, In::stepvector, ISD::STEP_VECTOR, StepVector, 0.5, F::Uncommon, 22},
  {0, In::vector_splice_left, ISD::VECTOR_SPLICE_LEFT, Vector, 0.3, F::Uncommon, 22},
  {0, In::vector_splice_right, ISD::VECTOR_SPLICE_RIGHT, Vector, 0.3, F::Uncommon, 22},
  {0, In::vector_interleave3, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_interleave4, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_interleave5, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_interleave6, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_interleave7, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_interleave8, ISD::VECTOR_INTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave3, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave4, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave5, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave6, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave7, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
  {0, In::vector_deinterleave8, ISD::VECTOR_DEINTERLEAVE, Interleave, 0.1, F::Uncommon, 22},
#else
  {0, In::experimental_stepvector, ISD::STEP_VECTOR, StepVector, 0.5, F::Uncommon},
  {0, In::vector_splice, ISD::VECTOR_SPLICE, Vector, 0.6, F::Uncommon, 19},
#endif
};
// clang-format on

ArrayRef<Operation> operations() {
  static const auto Linked = to_vector_of<Operation, 0>(make_filter_range(
      Rows, [](const Operation &Op) { return Op.Generic || Op.IR; }));
  return Linked;
}

ArrayRef<Exclusion> exclusions() {
  // clang-format off
  static const Exclusion All[] = {
    {"They mean what a target's intrinsic, register or ABI does",
     {{G_INTRINSIC}, {G_INTRINSIC_W_SIDE_EFFECTS}, {G_INTRINSIC_CONVERGENT},
      {G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS}, {G_READ_REGISTER}, {G_WRITE_REGISTER},
      {G_PTRAUTH_GLOBAL_VALUE}, {G_VASTART}, {G_VAARG}},
     "*_register va_* ptrauth.* *.loop.iterations loop.decrement* experimental.convergence.* "
     "call.preallocated.* *.trampoline clear_cache thread.pointer threadlocal.address"},
    {"They are for scalable vectors, which the reference lacks",
     {{G_VSCALE, In::vscale}, {NEW(G_STEP_VECTOR)}, {G_SPLAT_VECTOR}},
     "vp.* experimental.vp.* experimental.get.vector.length"},
    {"The reference has only the default floating-point environment",
     {{G_GET_FPENV, In::get_fpenv}, {G_SET_FPENV, In::set_fpenv},
      {G_RESET_FPENV, In::reset_fpenv}, {G_GET_FPMODE, In::get_fpmode},
      {G_SET_FPMODE, In::set_fpmode}, {G_RESET_FPMODE, In::reset_fpmode},
      {NEW(G_GET_ROUNDING), In::get_rounding}, {NEW(G_SET_ROUNDING), In::set_rounding},
      {G_INTRINSIC_FPTRUNC_ROUND, In::fptrunc_round}},
     "experimental.constrained.*"},
    {"The result differs from run to run, or with the frame's layout",
     {{G_READCYCLECOUNTER, In::readcyclecounter}, {G_READSTEADYCOUNTER, In::readsteadycounter}},
     "*returnaddress frameaddress stackaddress sponentry get.dynamic.area.offset stackguard "
     "stackprotector"},
    {"They end the run, which leaves nothing to compare",
     {{G_TRAP, In::trap}, {G_DEBUGTRAP, In::debugtrap}, {G_UBSANTRAP, In::ubsantrap},
      {0, I::Unreachable, 0, None, 0, F::Glue}}},
    {"They need block addresses, exceptions or a language's runtime",
     {{G_BLOCK_ADDR}, {G_BRINDIRECT}, {G_INVOKE_REGION_START}},
     "callbr.* eh.* seh.* local* coro.* objc.* swift.* gc* experimental.gc.* "
     "experimental.deoptimize experimental.guard experimental.patchpoint* experimental.stackmap "
     "*.element.unordered.atomic *asan.* instrprof.* xray.* icall.branch.funnel"},
    {"They are hints, or are replaced before instruction selection", {},
     "dbg.* *annotation assume expect* lifetime.* *invariant.* donothing sideeffect fake.use "
     "pseudoprobe pcmarker reloc.none ssa.copy experimental.noalias.scope.decl is.constant "
     "objectsize allow.* alloc.token.id experimental.widenable.condition *type.test "
     "type.checked.* preserve.* protected.field.ptr load.relative matrix.* "
     "experimental.memset.pattern"},
    {"The reference lacks them", {},
     "sincospi convert.*.fp16 loop.dependence.* *vector.partial.reduce.* "
     "experimental.vector.histogram.* experimental.vector.match"},
  };
  // clang-format on
  return All;
}

} // namespace iselfuzz
