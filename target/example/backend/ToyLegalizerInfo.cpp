// GlobalISel: the legalizer brings all arithmetic down to words. Instructions
// that only move bits may have any type, and are left to ToyRepack.cpp.

#include "Toy.h"

#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"

using namespace llvm;
using namespace LegalityPredicates;
using namespace TargetOpcode;

static constexpr LLT S32 = LLT::scalar(32);
static constexpr LLT P0 = LLT::pointer(0, 32), P1 = LLT::pointer(1, 32);
static constexpr LLT V2S16 = LLT::fixed_vector(2, 16);

/// Cuts vectors into lanes, and lanes into words.
static LegalizeRuleSet &toWords(LegalizeRuleSet &Rules, unsigned Index) {
  return Rules.scalarize(Index).widenScalarToNextPow2(Index, 32).clampScalar(
      Index, S32, S32);
}

/// LLVM 19's LegalizerHelper cannot compare more than two words, nor lower a
/// signed carry.
static bool helperIsOld(const LegalityQuery &) {
  return LLVM_VERSION_MAJOR < 22;
}

/// Whether one load or store instruction does it.
static bool isOneAccess(const LegalityQuery &Query) {
  LLT Memory = Query.MMODescrs[0].MemoryTy;
  return Query.Types[0] == S32 && Memory.isScalar() &&
         is_contained<uint64_t>({8, 16, 32}, Memory.getSizeInBits());
}

namespace {

struct ToyLegalizerInfo : LegalizerInfo {
  explicit ToyLegalizerInfo(const ToySubtarget &STI) {
    addBitMoves(STI);
    addArithmetic();
    addMemoryAndControl();
    BEFORE_LLVM_23(getLegacyLegalizerInfo().computeTables();)
  }

  void addBitMoves(const ToySubtarget &STI);
  void addArithmetic();
  void addMemoryAndControl();

  bool legalizeCustom(LegalizerHelper &Helper, MachineInstr &MI,
                      LostDebugLocObserver &) const override {
    expandForToy(MI, Helper.MIRBuilder);
    return true;
  }

  /// Toy has none, and LLVM has left here those that it cannot translate.
  bool legalizeIntrinsic(LegalizerHelper &, MachineInstr &) const override {
    return false;
  }
};

} // namespace

void ToyLegalizerInfo::addBitMoves(const ToySubtarget &STI) {
  getActionDefinitionsBuilder(
      {G_CONSTANT, G_IMPLICIT_DEF, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_TRUNC,
       G_ANYEXT, G_ZEXT, G_SEXT, G_BITCAST, G_BUILD_VECTOR,
       G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS, G_EXTRACT, G_INSERT,
       G_EXTRACT_SUBVECTOR, G_INSERT_SUBVECTOR, G_PTRTOINT, G_INTTOPTR,
       G_ADDRSPACE_CAST})
      .alwaysLegal();

  // Type 0 is a merge's whole value, but one of an unmerge's parts.
  for (unsigned Opcode : {G_MERGE_VALUES, G_UNMERGE_VALUES}) {
    unsigned Whole = Opcode == G_MERGE_VALUES || STI.hasUnmergeIndex() ? 0 : 1;
    getActionDefinitionsBuilder(Opcode).legalIf(largerThan(Whole, 1 - Whole));
  }

  getActionDefinitionsBuilder({G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT})
      .custom();
  getActionDefinitionsBuilder(G_SHUFFLE_VECTOR).lower();
}

void ToyLegalizerInfo::addArithmetic() {
  toWords(
      getActionDefinitionsBuilder({G_ADD, G_SUB, G_MUL}).legalFor({S32, V2S16}),
      0);
  toWords(
      getActionDefinitionsBuilder({G_AND, G_OR, G_XOR, G_BSWAP, G_BITREVERSE})
          .legalFor({S32}),
      0);
  getActionDefinitionsBuilder({G_UMULH, G_SMULH}).legalFor({S32}).lower();

  toWords(getActionDefinitionsBuilder({G_SHL, G_LSHR, G_ASHR})
              .legalFor({{S32, S32}})
              .scalarize(0)
              .clampScalar(1, S32, S32),
          0);

  getActionDefinitionsBuilder({G_CTLZ, G_CTTZ, G_CTPOP})
      .legalFor({{S32, S32}})
      .scalarize(0)
      .clampScalar(0, S32, S32)
      .widenScalarToNextPow2(1, 32)
      .minScalar(1, S32)
      .narrowScalarIf(isScalar(1), [](const LegalityQuery &Query) {
        return std::pair(1, Query.Types[1].divide(2));
      });

  toWords(getActionDefinitionsBuilder(G_ICMP)
              .legalForCartesianProduct({S32}, {S32, P0, P1})
              .scalarize(0)
              .clampScalar(0, S32, S32)
              .widenScalarToNextPow2(1, 32)
              .customIf(
                  all(LegalityPredicate(helperIsOld), scalarWiderThan(1, 64))),
          1);
  toWords(getActionDefinitionsBuilder(G_SELECT)
              .legalForCartesianProduct({S32, P0, P1}, {S32})
              .scalarize(0)
              .minScalar(1, S32),
          0);

  getActionDefinitionsBuilder({G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO,
                               G_SSUBO, G_UMULO, G_SMULO, G_UADDSAT, G_USUBSAT,
                               G_SADDSAT, G_SSUBSAT, G_USHLSAT, G_SSHLSAT,
                               G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS})
      .scalarize(0)
      .lower();
  getActionDefinitionsBuilder({G_SADDE, G_SSUBE})
      .scalarize(0)
      .customIf(helperIsOld)
      .lower();
  getActionDefinitionsBuilder({G_SCMP, G_UCMP SINCE_LLVM_21(, G_ABDS, G_ABDU)})
      .customIf(isVector(0))
      .lower();
  getActionDefinitionsBuilder(
      {G_SMULFIX, G_UMULFIX, G_SMULFIXSAT, G_UMULFIXSAT})
      .custom();
  getActionDefinitionsBuilder(
      {G_SEXT_INREG, BEFORE_LLVM_23(G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF)
                         SINCE_LLVM_23(G_CTLZ_ZERO_POISON, G_CTTZ_ZERO_POISON,
                                       G_CTLS, G_CLMUL)})
      .lower();
  getActionDefinitionsBuilder({G_VECREDUCE_ADD, G_VECREDUCE_MUL,
                               G_VECREDUCE_AND, G_VECREDUCE_OR, G_VECREDUCE_XOR,
                               G_VECREDUCE_SMAX, G_VECREDUCE_SMIN,
                               G_VECREDUCE_UMAX, G_VECREDUCE_UMIN})
      .scalarize(1)
      .lower();
}

void ToyLegalizerInfo::addMemoryAndControl() {
  getActionDefinitionsBuilder({G_LOAD, G_STORE}).legalIf(isOneAccess).custom();
  getActionDefinitionsBuilder({G_ZEXTLOAD, G_SEXTLOAD, G_PREFETCH}).custom();
  getActionDefinitionsBuilder({G_MEMCPY, G_MEMMOVE, G_MEMSET}).libcall();
  getActionDefinitionsBuilder(
      {G_MEMCPY_INLINE, SINCE_LLVM_23(G_MEMSET_INLINE, ) G_DYN_STACKALLOC,
       G_STACKSAVE, G_STACKRESTORE})
      .lower();

  getActionDefinitionsBuilder({G_FRAME_INDEX, G_GLOBAL_VALUE, G_CONSTANT_POOL})
      .legalFor({P0, P1});
  getActionDefinitionsBuilder({G_PTR_ADD, G_PTRMASK})
      .legalForCartesianProduct({P0, P1}, {S32})
      .customIf(isVector(0));

  toWords(getActionDefinitionsBuilder(G_PHI).legalFor({S32, P0, P1}), 0);
  getActionDefinitionsBuilder(G_BRCOND).legalFor({S32}).minScalar(0, S32);
  getActionDefinitionsBuilder({G_BR, G_TRAP}).alwaysLegal();
}

std::unique_ptr<LegalizerInfo>
llvm::createToyLegalizerInfo(const ToySubtarget &STI) {
  return std::make_unique<ToyLegalizerInfo>(STI);
}
