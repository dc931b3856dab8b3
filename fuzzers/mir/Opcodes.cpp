#include "fuzzers/mir/Opcodes.h"

#include "fuzzers/mir/Rules.h"

namespace iselfuzz {
namespace rules {

#define OPCODE(Name) TargetOpcode::Name, #Name
// One that LLVM 19 has no name for. opcodeTable leaves its row out there.
#if LLVM_VERSION_MAJOR >= 22
#define NEW_OPCODE(Name) OPCODE(Name)
#else
#define NEW_OPCODE(Name) 0, #Name
#endif

/// Opcode, rule, weight and, if later than 16, the LLVM that it came with.
static constexpr OpcodeInfo Table[] = {
    // Artifacts.
    {OPCODE(G_MERGE_VALUES), Merge, 14},
    {OPCODE(G_UNMERGE_VALUES), Unmerge, 24},
    {OPCODE(G_BUILD_VECTOR), BuildVector, 6},
    {OPCODE(G_BUILD_VECTOR_TRUNC), BuildVectorTrunc, 3},
    {OPCODE(G_CONCAT_VECTORS), Concat, 12},
    {OPCODE(G_EXTRACT), Extract, 8},
    {OPCODE(G_INSERT), Insert, 8},
    {OPCODE(G_ANYEXT), Extend, 6},
    {OPCODE(G_SEXT), Extend, 9},
    {OPCODE(G_ZEXT), Extend, 9},
    {OPCODE(G_TRUNC), Truncate, 14},
    {OPCODE(G_BITCAST), Bitcast, 10},
    {OPCODE(G_IMPLICIT_DEF), Undefined, 0.5},
    {OPCODE(G_FREEZE), Copy, 2},
    {OPCODE(G_CONSTANT_FOLD_BARRIER), Copy, 0.5, 19},
    {OPCODE(G_CONSTANT), Constant, 1},
    {OPCODE(G_FCONSTANT), FloatConstant, 1},

    // Control flow.
    {OPCODE(G_PHI), Phi, 9},
    {OPCODE(G_BRJT), JumpTable, 3},

    // Integers.
    {OPCODE(G_ADD), Integer, 4},
    {OPCODE(G_SUB), Integer, 4},
    {OPCODE(G_AND), Integer, 4},
    {OPCODE(G_OR), Integer, 4},
    {OPCODE(G_XOR), Integer, 4},
    {OPCODE(G_MUL), Integer, 3},
    {OPCODE(G_UMULH), Integer, 1.5},
    {OPCODE(G_SMULH), Integer, 1.5},
    {OPCODE(G_SMIN), Integer, 1.5},
    {OPCODE(G_SMAX), Integer, 1.5},
    {OPCODE(G_UMIN), Integer, 1.5},
    {OPCODE(G_UMAX), Integer, 1.5},
    {OPCODE(G_ABS), Integer, 1.5},
    {OPCODE(G_UADDSAT), Integer, 1.5},
    {OPCODE(G_SADDSAT), Integer, 1.5},
    {OPCODE(G_USUBSAT), Integer, 1.5},
    {OPCODE(G_SSUBSAT), Integer, 1.5},
    {OPCODE(G_BITREVERSE), Integer, 1.5},
    {NEW_OPCODE(G_ABDS), Integer, 0.7, 22},
    {NEW_OPCODE(G_ABDU), Integer, 0.7, 22},
    {NEW_OPCODE(G_UAVGFLOOR), Integer, 0.7, 22},
    {NEW_OPCODE(G_UAVGCEIL), Integer, 0.7, 22},
    {NEW_OPCODE(G_SAVGFLOOR), Integer, 0.7, 22},
    {NEW_OPCODE(G_SAVGCEIL), Integer, 0.7, 22},
    {OPCODE(G_BSWAP), ByteSwap, 2},
    {OPCODE(G_SDIV), Divide, 1.5},
    {OPCODE(G_UDIV), Divide, 1.5},
    {OPCODE(G_SREM), Divide, 1.5},
    {OPCODE(G_UREM), Divide, 1.5},
    {OPCODE(G_SDIVREM), Divide, 1.5},
    {OPCODE(G_UDIVREM), Divide, 1.5},
    {OPCODE(G_SHL), Shift, 5},
    {OPCODE(G_LSHR), Shift, 5},
    {OPCODE(G_ASHR), Shift, 5},
    {OPCODE(G_USHLSAT), Shift, 1},
    {OPCODE(G_SSHLSAT), Shift, 1},
    {OPCODE(G_ROTL), Rotate, 2},
    {OPCODE(G_ROTR), Rotate, 2},
    {OPCODE(G_FSHL), Rotate, 2},
    {OPCODE(G_FSHR), Rotate, 2},
    {OPCODE(G_CTLZ), Count, 1.2},
    {OPCODE(G_CTTZ), Count, 1.2},
    {OPCODE(G_CTPOP), Count, 1.2},
    {OPCODE(G_CTLZ_ZERO_UNDEF), Count, 1.2},
    {OPCODE(G_CTTZ_ZERO_UNDEF), Count, 1.2},
    {OPCODE(G_UADDO), Overflow, 1.5},
    {OPCODE(G_USUBO), Overflow, 1.5},
    {OPCODE(G_SADDO), Overflow, 1.5},
    {OPCODE(G_SSUBO), Overflow, 1.5},
    {OPCODE(G_UMULO), Overflow, 1.5},
    {OPCODE(G_SMULO), Overflow, 1.5},
    {OPCODE(G_UADDE), Overflow, 2},
    {OPCODE(G_USUBE), Overflow, 2},
    {OPCODE(G_SADDE), Overflow, 2},
    {OPCODE(G_SSUBE), Overflow, 2},
    {OPCODE(G_SMULFIX), FixedPoint, 0.15},
    {OPCODE(G_UMULFIX), FixedPoint, 0.15},
    {OPCODE(G_SMULFIXSAT), FixedPoint, 0.15},
    {OPCODE(G_UMULFIXSAT), FixedPoint, 0.15},
    {OPCODE(G_SDIVFIX), FixedPoint, 0.15},
    {OPCODE(G_UDIVFIX), FixedPoint, 0.15},
    {OPCODE(G_SDIVFIXSAT), FixedPoint, 0.15},
    {OPCODE(G_UDIVFIXSAT), FixedPoint, 0.15},
    {OPCODE(G_SEXT_INREG), SignExtendInReg, 4},
    {OPCODE(G_SBFX), BitField, 2},
    {OPCODE(G_UBFX), BitField, 2},
    {OPCODE(G_ASSERT_SEXT), Assert, 0.7},
    {OPCODE(G_ASSERT_ZEXT), Assert, 0.7},
    {NEW_OPCODE(G_TRUNC_SSAT_S), SaturatingTruncate, 0.7, 22},
    {NEW_OPCODE(G_TRUNC_SSAT_U), SaturatingTruncate, 0.7, 22},
    {NEW_OPCODE(G_TRUNC_USAT_U), SaturatingTruncate, 0.7, 22},
    {OPCODE(G_ICMP), Compare, 6},
    {OPCODE(G_SCMP), ThreeWay, 1, 19},
    {OPCODE(G_UCMP), ThreeWay, 1, 19},
    {OPCODE(G_SELECT), Select, 6},

    // Vectors.
    {OPCODE(G_EXTRACT_VECTOR_ELT), ExtractElement, 6},
    {OPCODE(G_INSERT_VECTOR_ELT), InsertElement, 6},
    {OPCODE(G_SHUFFLE_VECTOR), Shuffle, 10},
    // LLVM 19 has it, but its verifier wants the part to have the whole's type.
    {OPCODE(G_EXTRACT_SUBVECTOR), ExtractSubvector, 2, 22},
    {OPCODE(G_INSERT_SUBVECTOR), InsertSubvector, 2, 19},
    {OPCODE(G_VECTOR_COMPRESS), Compress, 1, 19},
    {OPCODE(G_VECREDUCE_ADD), Reduce, 1},
    {OPCODE(G_VECREDUCE_MUL), Reduce, 1},
    {OPCODE(G_VECREDUCE_AND), Reduce, 1},
    {OPCODE(G_VECREDUCE_OR), Reduce, 1},
    {OPCODE(G_VECREDUCE_XOR), Reduce, 1},
    {OPCODE(G_VECREDUCE_SMAX), Reduce, 1},
    {OPCODE(G_VECREDUCE_SMIN), Reduce, 1},
    {OPCODE(G_VECREDUCE_UMAX), Reduce, 1},
    {OPCODE(G_VECREDUCE_UMIN), Reduce, 1},
    {OPCODE(G_VECREDUCE_FADD), FloatReduce, 0.4},
    {OPCODE(G_VECREDUCE_FMUL), FloatReduce, 0.4},
    {OPCODE(G_VECREDUCE_FMAX), FloatReduce, 0.4},
    {OPCODE(G_VECREDUCE_FMIN), FloatReduce, 0.4},
    {OPCODE(G_VECREDUCE_FMAXIMUM), FloatReduce, 0.4, 19},
    {OPCODE(G_VECREDUCE_FMINIMUM), FloatReduce, 0.4, 19},
    {OPCODE(G_VECREDUCE_SEQ_FADD), OrderedReduce, 0.5},
    {OPCODE(G_VECREDUCE_SEQ_FMUL), OrderedReduce, 0.5},

    // Floating point.
    {OPCODE(G_FADD), Float, 1.2},
    {OPCODE(G_FSUB), Float, 1.2},
    {OPCODE(G_FMUL), Float, 1.2},
    {OPCODE(G_FDIV), Float, 1.2},
    {OPCODE(G_FMA), Float, 1.2},
    {OPCODE(G_FNEG), Float, 1.2},
    {OPCODE(G_FABS), Float, 1.2},
    {OPCODE(G_FMAD), Float, 0.4},
    {OPCODE(G_FREM), Float, 0.4},
    {OPCODE(G_FSQRT), Float, 0.4},
    {OPCODE(G_FCANONICALIZE), Float, 0.4},
    {OPCODE(G_FMINNUM), Float, 0.4},
    {OPCODE(G_FMAXNUM), Float, 0.4},
    {OPCODE(G_FMINNUM_IEEE), Float, 0.4},
    {OPCODE(G_FMAXNUM_IEEE), Float, 0.4},
    {OPCODE(G_FMINIMUM), Float, 0.4},
    {OPCODE(G_FMAXIMUM), Float, 0.4},
    {OPCODE(G_FCEIL), Float, 0.4},
    {OPCODE(G_FFLOOR), Float, 0.4},
    {OPCODE(G_FRINT), Float, 0.4},
    {OPCODE(G_FNEARBYINT), Float, 0.4},
    {OPCODE(G_INTRINSIC_TRUNC), Float, 0.4},
    {OPCODE(G_INTRINSIC_ROUND), Float, 0.4},
    {OPCODE(G_INTRINSIC_ROUNDEVEN), Float, 0.4},
    {NEW_OPCODE(G_FMINIMUMNUM), Float, 0.4, 22},
    {NEW_OPCODE(G_FMAXIMUMNUM), Float, 0.4, 22},
    {NEW_OPCODE(G_FMODF), Float, 0.4, 22},
    {OPCODE(G_STRICT_FADD), Float, 0.1},
    {OPCODE(G_STRICT_FSUB), Float, 0.1},
    {OPCODE(G_STRICT_FMUL), Float, 0.1},
    {OPCODE(G_STRICT_FDIV), Float, 0.1},
    {OPCODE(G_STRICT_FREM), Float, 0.1},
    {OPCODE(G_STRICT_FMA), Float, 0.1},
    {OPCODE(G_STRICT_FSQRT), Float, 0.1},
    {OPCODE(G_STRICT_FLDEXP), FloatScale, 0.1, 19},
    {OPCODE(G_FCMP), FloatCompare, 3},
    {OPCODE(G_IS_FPCLASS), FloatClass, 1.5},
    {OPCODE(G_FCOPYSIGN), CopySign, 1.5},
    {OPCODE(G_FPEXT), FloatExtend, 1.5},
    {OPCODE(G_FPTRUNC), FloatTruncate, 1.5},
    {OPCODE(G_FPTOSI), FloatToInteger, 1.2},
    {OPCODE(G_FPTOUI), FloatToInteger, 1.2},
    {NEW_OPCODE(G_FPTOSI_SAT), FloatToInteger, 1.2, 22},
    {NEW_OPCODE(G_FPTOUI_SAT), FloatToInteger, 1.2, 22},
    {OPCODE(G_LROUND), FloatToLong, 0.3},
    {OPCODE(G_LLROUND), FloatToLong, 0.3},
    {OPCODE(G_INTRINSIC_LRINT), FloatToLong, 0.3},
    {OPCODE(G_INTRINSIC_LLRINT), FloatToLong, 0.3, 19},
    {OPCODE(G_SITOFP), IntegerToFloat, 1.5},
    {OPCODE(G_UITOFP), IntegerToFloat, 1.5},
    {OPCODE(G_FLDEXP), FloatScale, 0.4, 19},
    {OPCODE(G_FFREXP), FloatSplit, 0.4, 19},

    // Their results are not exact, so only the compiler's own health is judged.
    {OPCODE(G_FPOWI), FloatScale, 0.1},
    {OPCODE(G_FPOW), Float, 0.05},
    {OPCODE(G_FEXP), Float, 0.05},
    {OPCODE(G_FEXP2), Float, 0.05},
    {OPCODE(G_FLOG), Float, 0.05},
    {OPCODE(G_FLOG2), Float, 0.05},
    {OPCODE(G_FLOG10), Float, 0.05},
    {OPCODE(G_FSIN), Float, 0.05},
    {OPCODE(G_FCOS), Float, 0.05},
    {OPCODE(G_FEXP10), Float, 0.05, 19},
    {OPCODE(G_FTAN), Float, 0.05, 19},
    {OPCODE(G_FACOS), Float, 0.05, 19},
    {OPCODE(G_FASIN), Float, 0.05, 19},
    {OPCODE(G_FATAN), Float, 0.05, 19},
    {OPCODE(G_FCOSH), Float, 0.05, 19},
    {OPCODE(G_FSINH), Float, 0.05, 19},
    {OPCODE(G_FTANH), Float, 0.05, 19},
    {NEW_OPCODE(G_FATAN2), Float, 0.05, 22},
    {NEW_OPCODE(G_FSINCOS), Float, 0.05, 22},

    // Pointers.
    {OPCODE(G_PTR_ADD), PointerAdd, 8},
    {OPCODE(G_PTRMASK), PointerMask, 5},
    {OPCODE(G_PTRTOINT), PointerToInteger, 8},
    {OPCODE(G_INTTOPTR), IntegerToPointer, 1.5},
    {OPCODE(G_ADDRSPACE_CAST), SpaceCast, 12},
    {OPCODE(G_ASSERT_ALIGN), AssertAlign, 1},

    // Memory.
    {OPCODE(G_LOAD), Load, 7},
    {OPCODE(G_SEXTLOAD), ExtendingLoad, 3},
    {OPCODE(G_ZEXTLOAD), ExtendingLoad, 3},
    {OPCODE(G_STORE), Store, 9},
    {OPCODE(G_INDEXED_LOAD), IndexedLoad, 0.2},
    {OPCODE(G_INDEXED_SEXTLOAD), IndexedExtendingLoad, 0.1},
    {OPCODE(G_INDEXED_ZEXTLOAD), IndexedExtendingLoad, 0.1},
    {OPCODE(G_INDEXED_STORE), IndexedStore, 0.2},
    {OPCODE(G_MEMCPY), Transfer, 1},
    {OPCODE(G_MEMCPY_INLINE), Transfer, 1},
    {OPCODE(G_MEMMOVE), Transfer, 1},
    {OPCODE(G_MEMSET), Fill, 1},
    {OPCODE(G_BZERO), Fill, 0.1},
    {OPCODE(G_ATOMIC_CMPXCHG), CompareExchange, 0.4},
    {OPCODE(G_ATOMIC_CMPXCHG_WITH_SUCCESS), CompareExchange, 0.4},
    {OPCODE(G_ATOMICRMW_XCHG), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_ADD), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_SUB), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_AND), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_NAND), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_OR), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_XOR), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_MAX), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_MIN), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_UMAX), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_UMIN), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_UINC_WRAP), AtomicInteger, 0.15},
    {OPCODE(G_ATOMICRMW_UDEC_WRAP), AtomicInteger, 0.15},
    {NEW_OPCODE(G_ATOMICRMW_USUB_COND), AtomicInteger, 0.1, 22},
    {NEW_OPCODE(G_ATOMICRMW_USUB_SAT), AtomicInteger, 0.1, 22},
    {OPCODE(G_ATOMICRMW_FADD), AtomicFloat, 0.05},
    {OPCODE(G_ATOMICRMW_FSUB), AtomicFloat, 0.05},
    {OPCODE(G_ATOMICRMW_FMAX), AtomicFloat, 0.05},
    {OPCODE(G_ATOMICRMW_FMIN), AtomicFloat, 0.05},
    {NEW_OPCODE(G_ATOMICRMW_FMAXIMUM), AtomicFloat, 0.05, 22},
    {NEW_OPCODE(G_ATOMICRMW_FMINIMUM), AtomicFloat, 0.05, 22},
    {OPCODE(G_CONSTANT_POOL), ConstantPool, 1, 19},
    {OPCODE(G_DYN_STACKALLOC), DynamicStack, 2},
    {OPCODE(G_STACKRESTORE), DynamicStack, 0.5, 19},
    {OPCODE(G_FENCE), Fence, 0.3},
    {OPCODE(G_PREFETCH), Prefetch, 0.3, 19},
};

#undef OPCODE
#undef NEW_OPCODE

} // namespace rules

ArrayRef<OpcodeInfo> opcodeTable() {
  static const auto Linked = to_vector_of<OpcodeInfo, 0>(
      make_filter_range(rules::Table, [](const OpcodeInfo &Row) {
        return Row.Since <= LLVM_VERSION_MAJOR;
      }));
  return Linked;
}

const OpcodeInfo *findOpcode(StringRef Name) {
  for (const OpcodeInfo &Row : opcodeTable())
    if (Row.Name == Name)
      return &Row;
  return nullptr;
}

TypeList OpcodeInfo::othersFor(const MIRTarget &Target, LLT Main) const {
  if (!Typing.Accepts(Main))
    return {};
  if (!Typing.Others)
    return {LLT()};
  TypeList Distinct;
  for (LLT Ty : Typing.Others(Target, Main))
    if (bitsOf(Ty) <= MaxTypeBits && lanesOf(Ty) <= MaxLanes &&
        !is_contained(Distinct, Ty))
      Distinct.push_back(Ty);
  return Distinct;
}

} // namespace iselfuzz
