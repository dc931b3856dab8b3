// The intrinsics that are more than one scalar operation on each lane.

#include "oracles/interp/Machine.h"
#include "support/compat/IR.h"

namespace iselfuzz::interp {

unsigned reductionStep(Intrinsic::ID ID) {
  namespace N = Intrinsic;
  // clang-format off
  switch (ID) {
  case N::vector_reduce_add: return Instruction::Add;
  case N::vector_reduce_mul: return Instruction::Mul;
  case N::vector_reduce_and: return Instruction::And;
  case N::vector_reduce_or: return Instruction::Or;
  case N::vector_reduce_xor: return Instruction::Xor;
  case N::vector_reduce_smax: return intrinsic(N::smax);
  case N::vector_reduce_smin: return intrinsic(N::smin);
  case N::vector_reduce_umax: return intrinsic(N::umax);
  case N::vector_reduce_umin: return intrinsic(N::umin);
  case N::vector_reduce_fadd: return Instruction::FAdd;
  case N::vector_reduce_fmul: return Instruction::FMul;
  case N::vector_reduce_fmax: return intrinsic(N::maxnum);
  case N::vector_reduce_fmin: return intrinsic(N::minnum);
  case N::vector_reduce_fmaximum: return intrinsic(N::maximum);
  case N::vector_reduce_fminimum: return intrinsic(N::minimum);
  default: return 0;
  }
  // clang-format on
}

/// The lanes of all of \p Args, in order.
static SmallVector<Lane> concatenate(Operands Args) {
  SmallVector<Lane> Lanes;
  for (const RefValue &Arg : Args)
    Lanes.append(Arg.Lanes);
  return Lanes;
}

RefValue Machine::reduce(const CallBase &Site, unsigned Code, Operands Args) {
  Type *Ty = Site.getType();
  ScalarOp Step = describe(Code, cast<Operator>(Site), Ty, Ty);
  SmallVector<Lane> Lanes = concatenate(Args);
  // A lone number is still subject to the flags, and a lone NaN may change.
  if (Lanes.size() == 1 && Step.To)
    Lanes.push_back(Lanes[0]);
  Lane Total = Lanes[0];
  for (const Lane &Each : drop_begin(Lanes))
    Total = apply(Step, {Total, Each});
  return {Ty, {Total}};
}

/// Only the sum of the result's lanes is defined.
RefValue Machine::reducePartly(Operands Args) {
  unsigned Width = Args[0].Lanes[0].width();
  SmallVector<Lane> All = concatenate(Args);
  if (any_of(All, std::mem_fn(&Lane::Poison)))
    return {Args[0].Ty, SmallVector<Lane, 1>(Args[0].Lanes.size(),
                                             Run.perhapsPoison(Width))};
  Lane Rest = All[0];
  for (const Lane &Each : drop_begin(All))
    Rest = apply({Instruction::Add, Width}, {Rest, Each});
  RefValue Result = Args[0];
  for (Lane &Each : drop_begin(Result.Lanes)) {
    Each = Forms.unknown(Lane::unspecified(Width));
    Rest = apply({Instruction::Sub, Width}, {Rest, Each});
  }
  Result.Lanes[0] = Rest;
  return Result;
}

RefValue Machine::compress(Operands Args) {
  const RefValue &Mask = Args[1];
  if (any_of(Mask.Lanes, std::mem_fn(&Lane::Poison)))
    return filled(Args[0].Ty, Lane::poison);
  RefValue Result = Args[2];
  unsigned Next = 0;
  for (auto [Each, IsKept] : zip_equal(Args[0].Lanes, Mask.Lanes))
    if (Run.requireExact(IsKept, "mask") && IsKept.Bits.isOne())
      Result.Lanes[Next++] = Each;
  return Result;
}

RefValue Machine::divideMasked(const CallBase &Site, unsigned Code,
                               Operands Args) {
  Type *Ty = Args[0].Ty;
  ScalarOp Divide = describe(Code, cast<Operator>(Site), Ty, Ty);
  RefValue Result = filled(Ty, Lane::poison);
  for (auto [Each, Left, Right, IsOn] :
       zip_equal(Result.Lanes, Args[0].Lanes, Args[1].Lanes, Args[2].Lanes))
    if (Run.requireExact(IsOn, "mask") && IsOn.Bits.isOne())
      Each = apply(Divide, {Left, Right});
  return Result;
}

RefValue Machine::countTrailingZeroLanes(Type *Ty, Operands Args) {
  ArrayRef<Lane> Lanes = Args[0].Lanes;
  unsigned Width = Ty->getIntegerBitWidth();
  if (any_of(Lanes, std::mem_fn(&Lane::Poison)) ||
      !isUIntN(Width, Lanes.size()))
    return {Ty, {Run.perhapsPoison(Width)}};
  Lane Count = Args[1].Lanes[0].Bits.isOne()
                   ? Lane::poison(Width)
                   : Lane::exactly(APInt(Width, Lanes.size()));
  for (size_t Index : reverse(seq(Lanes.size()))) {
    Lane Here = Lane::exactly(APInt(Width, Index));
    if (!Lanes[Index].umin().isZero())
      Count = Here;
    else if (!Lanes[Index].isExact())
      Count = either(Here, Count, Run);
  }
  return {Ty, {Count}};
}

template <typename Fn> static RefValue generate(Type *Ty, Fn LaneAt) {
  RefValue Result{Ty, {}};
  for (unsigned Index : seq(laneCount(Ty)))
    Result.Lanes.push_back(LaneAt(Index));
  return Result;
}

static RefValue activeLaneMask(Type *Ty, Operands Args, RunState &Run) {
  const Lane &Base = Args[0].Lanes[0], &Limit = Args[1].Lanes[0];
  // Wide enough that the sum cannot wrap.
  unsigned Width = Base.width() + 32;
  auto Widen = [&](const Lane &Narrow) {
    return applyInteger({Instruction::ZExt, Width}, Narrow, Run);
  };
  return generate(Ty, [&](unsigned Index) {
    Lane Position =
        applyInteger({Instruction::Add, Width},
                     {Widen(Base), Lane::exactly(APInt(Width, Index))}, Run);
    return applyInteger(
        {.Code = Instruction::ICmp, .Width = 1, .Predicate = CmpInst::ICMP_ULT},
        {Position, Widen(Limit)}, Run);
  });
}

static RefValue extractLastActive(Operands Args, RunState &Run) {
  if (any_of(Args[1].Lanes, std::mem_fn(&Lane::Poison)))
    return {Args[2].Ty, {Lane::poison(Args[2].Lanes[0].width())}};
  RefValue Last = Args[2];
  for (auto [Each, IsActive] : zip_equal(Args[0].Lanes, Args[1].Lanes))
    Last.Lanes[0] = selectLane(IsActive, Each, Last.Lanes[0], Run);
  return Last;
}

static RefValue matchAny(Operands Args, RunState &Run) {
  RefValue Result = Args[2];
  for (auto [Found, Each] : zip_equal(Result.Lanes, Args[0].Lanes)) {
    Lane Any = Lane::boolean(false);
    for (const Lane &Sought : Args[1].Lanes)
      Any = applyInteger({Instruction::Or, 1},
                         {Any, applyInteger({.Code = Instruction::ICmp,
                                             .Width = 1,
                                             .Predicate = CmpInst::ICMP_EQ},
                                            {Each, Sought}, Run)},
                         Run);
    Found = selectLane(Found, Any, Found, Run);
  }
  return Result;
}

/// The intrinsics that only pick lanes. Nothing for any other.
std::optional<RefValue> Machine::permute(const CallBase &Site, Operands Args) {
  Intrinsic::ID ID = Site.getIntrinsicID();
  Type *Ty = typeOf(Site);
  SmallVector<Lane> All = concatenate(Args);
  uint64_t Count = laneCount(Ty);
  uint64_t Immediate = All.empty() ? 0 : All.back().Bits.getLimitedValue();
  auto Pick = [&](auto Source) {
    return generate(Ty, [&](uint64_t Index) { return All[Source(Index)]; });
  };
  StringRef Name = Intrinsic::getBaseName(ID);
  if (Name.starts_with("llvm.vector.interleave")) {
    uint64_t Ways = Args.size();
    // The verifier lets lanes be left over, which the LangRef does not.
    if (All.size() != Count)
      return std::nullopt;
    return Pick(
        [&](uint64_t I) { return I % Ways * (Count / Ways) + I / Ways; });
  }
  if (Name.starts_with("llvm.vector.deinterleave")) {
    uint64_t Ways = Ty->getStructNumElements(), Each = Count / Ways;
    if (All.size() != Count)
      return std::nullopt;
    return Pick([&](uint64_t I) { return I % Each * Ways + I / Each; });
  }
  // The fields of a tuple are bytes, which take the place of a vector's.
  if (Name == "llvm.riscv.tuple.extract" || Name == "llvm.riscv.tuple.insert") {
    if (!isVectorTuple(Site.getArgOperand(0)->getType()) ||
        Immediate >= Args[0].Ty->getArrayNumElements())
      return std::nullopt;
    Type *Field = Args[0].Ty->getArrayElementType();
    RefValue Tuple = Args[0];
    auto Bytes = MutableArrayRef(Tuple.Lanes)
                     .slice(Immediate * laneCount(Field), laneCount(Field));
    if ((Args.size() == 2 ? Ty : Args[1].Ty)->getPrimitiveSizeInBits() !=
        Field->getPrimitiveSizeInBits())
      return std::nullopt;
    if (Args.size() == 2)
      return reinterpret({Field, to_vector<1>(Bytes)}, Ty, Layout);
    copy(reinterpret(Args[1], Field, Layout).Lanes, Bytes.begin());
    return Tuple;
  }
  if (ID == Intrinsic::vector_extract || ID == Intrinsic::vector_insert) {
    const Value &Part =
        *(ID == Intrinsic::vector_extract ? &Site : Site.getArgOperand(1));
    Immediate *= Part.getType()->isScalableTy() ? VScale : 1;
    if (Immediate > Args[0].Lanes.size() ||
        Immediate + laneCount(typeOf(Part)) > Args[0].Lanes.size())
      return filled(Ty, Lane::poison);
  }
  // The verifier has checked that the other immediates are in range.
  switch (ID) {
  case Intrinsic::vector_reverse:
    return Pick([&](uint64_t I) { return Count - 1 - I; });
  case Intrinsic::vector_splice_right:
  case Intrinsic::vector_splice_left:
    // From LLVM 23 on the offset may be any value.
    if (All.back().Poison || !Run.requireExact(All.back(), "offset") ||
        Immediate > Count)
      return filled(Ty, Lane::poison);
    return Pick([&](uint64_t I) {
      return I + (ID == Intrinsic::vector_splice_left ? Immediate
                                                      : Count - Immediate);
    });
  case Intrinsic::vector_splice:
    if (int64_t Offset = All.back().Bits.getSExtValue(); Offset < 0)
      Immediate = Count + Offset;
    [[fallthrough]];
  case Intrinsic::vector_extract:
    return Pick([&](uint64_t I) { return Immediate + I; });
  case Intrinsic::vector_insert:
    return Pick([&](uint64_t I) {
      return I - Immediate < Args[1].Lanes.size() ? Count + I - Immediate : I;
    });
  default:
    return std::nullopt;
  }
}

/// The operation that \p ID constrains, or zero.
static unsigned unconstrained(Intrinsic::ID ID) {
  switch (ID) {
#define INSTRUCTION(Name, Count, Rounds, Constrained)                          \
  case Intrinsic::Constrained:                                                 \
    return Instruction::Name;
#define FUNCTION(Name, Count, Rounds, Constrained)                             \
  case Intrinsic::Constrained:                                                 \
    return intrinsic(Intrinsic::Name);
#include "llvm/IR/ConstrainedOps.def"
  default:
    return 0;
  }
}

RefValue Machine::callConstrained(const ConstrainedFPIntrinsic &Site,
                                  Operands Args) {
  unsigned Code = unconstrained(Site.getIntrinsicID());
  if (Exceptions)
    Exceptions->note(Site, Code, Args, Rounding);
  if (!isFloatOp(Code))
    return askMachine(Site, Args);
  if (RoundingMode Promised =
          Site.getRoundingMode().value_or(RoundingMode::Dynamic);
      Promised != RoundingMode::Dynamic && Promised != Rounding) {
    Run.undefined("the rounding mode is not the one that a call promises");
    return {};
  }
  return applyToLanes(Code, cast<Operator>(Site), Args);
}

void Machine::setRounding(const Lane &Mode) {
  if (!Run.requireExact(Mode, "rounding mode"))
    return;
  // The first four are C's, which all targets have.
  if (Mode.Bits.ugt(3))
    Run.undefined("a rounding mode is not one of C's");
  else if (!Semantics.RoundsDynamically)
    Run.unsupported("llvm.set.rounding on this target");
  else
    Rounding = static_cast<RoundingMode>(Mode.Bits.getZExtValue());
}

RefValue Machine::callIntrinsic(const CallBase &Site, Operands Args) {
  Intrinsic::ID ID = Site.getIntrinsicID();
  Type *Ty = Site.getType();
  if (const auto *Predicated = dyn_cast<VPIntrinsic>(&Site))
    return callPredicated(*Predicated, Args);
  if (const auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&Site))
    return callConstrained(*Constrained, Args);
  const auto &Op = cast<Operator>(Site);
  if (isIntegerOp(intrinsic(ID)) || isFloatOp(intrinsic(ID)))
    return applyToLanes(intrinsic(ID), Op, Args);
  if (unsigned Step = reductionStep(ID))
    return reduce(Site, Step, Args);
  if (IsHosted)
    if (std::optional<RefValue> Result = callHostedIntrinsic(Site, Args))
      return *Result;
  RefValue Result = moveData(Site, Args);
  if (!Run.stopped() && !Ty->isVoidTy())
    applyFlags(Op, Result);
  return Result;
}

/// The intrinsics that do no arithmetic on numbers.
RefValue Machine::moveData(const CallBase &Site, Operands Args) {
  Intrinsic::ID ID = Site.getIntrinsicID();
  Type *Ty = typeOf(Site);
  auto Number = [&](uint64_t Value) -> RefValue {
    unsigned Width = Ty->getIntegerBitWidth();
    return {Ty,
            {isUIntN(Width, Value) ? Lane::exactly(APInt(Width, Value))
                                   : Lane::poison(Width)}};
  };
  switch (ID) {
  case Intrinsic::dbg_assign:
  case Intrinsic::dbg_declare:
  case Intrinsic::dbg_label:
  case Intrinsic::dbg_value:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::var_annotation:
    return {Ty, {}};
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
    return Args[0];
  case Intrinsic::is_constant:
    return filled(Ty, Lane::unspecified);
  case Intrinsic::assume:
    if (Run.requireExact(Args[0].Lanes[0], "assumption") &&
        Args[0].Lanes[0].Bits.isZero())
      Run.undefined("an assumption is false");
    return {Ty, {}};

  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    // Before LLVM 22 a size comes first, and the pointer may be any.
    if (!isa<AllocaInst, PoisonValue>(Site.getArgOperand(Args.size() - 1)))
      Run.unsupported("the lifetime of what is no alloca");
    else if (Mem.objectOf(Args.back().Lanes[0]).Where == MemoryObject::OnStack)
      Mem.setAlive(Args.back().Lanes[0].Origin.Object,
                   ID == Intrinsic::lifetime_start);
    return {Ty, {}};
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
    copyBytes(Site, Args);
    return {Ty, {}};
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    setBytes(Site, Args);
    return {Ty, {}};
  case Intrinsic::masked_load:
  case Intrinsic::masked_store:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_scatter:
  case Intrinsic::masked_expandload:
  case Intrinsic::masked_compressstore:
    return accessMasked(Site, Args);
  case Intrinsic::ptrmask:
    return pointerOperation(cast<Operator>(Site), Args);

  case Intrinsic::vastart:
  case Intrinsic::vacopy:
  case Intrinsic::vaend:
    handleVariadic(Site, Args);
    return {Ty, {}};
  case Intrinsic::experimental_vector_histogram_add:
    addToHistogram(Site, Args);
    return {Ty, {}};
  case Intrinsic::get_rounding:
    if (!Semantics.RoundsDynamically)
      Run.unsupported("llvm.get.rounding on this target");
    return Number(static_cast<uint64_t>(Rounding));
  case Intrinsic::set_rounding:
    setRounding(Args[0].Lanes[0]);
    return {Ty, {}};

  case Intrinsic::vscale:
    if (!VScale)
      Run.unsupported("llvm.vscale on this target");
    return Number(VScale);
  case Intrinsic::experimental_get_vector_length: {
    // Between one and two vectors' worth a target may take less, but none does
    // on the processors that run code here.
    uint64_t Most = Args[1].Lanes[0].Bits.getZExtValue() *
                    (Args[2].Lanes[0].Bits.isOne() ? VScale : 1);
    if (!Most)
      Run.unsupported("llvm.vscale on this target");
    Run.requireExact(Args[0].Lanes[0], "length");
    return Number(Args[0].Lanes[0].Bits.getLimitedValue(Most));
  }
  case Intrinsic::stepvector:
    return generate(Ty, [&](unsigned Index) {
      return Lane::exactly(
          APInt(32, Index).zextOrTrunc(Ty->getScalarSizeInBits()));
    });
  case Intrinsic::get_active_lane_mask:
    return activeLaneMask(Ty, Args, Run);
  case Intrinsic::experimental_cttz_elts:
    return countTrailingZeroLanes(Ty, Args);
  case Intrinsic::experimental_vector_compress:
    return compress(Args);
  case Intrinsic::experimental_vector_extract_last_active:
    return extractLastActive(Args, Run);
  case Intrinsic::experimental_vector_match:
    return matchAny(Args, Run);
  case Intrinsic::masked_sdiv:
    return divideMasked(Site, Instruction::SDiv, Args);
  case Intrinsic::masked_udiv:
    return divideMasked(Site, Instruction::UDiv, Args);
  case Intrinsic::masked_srem:
    return divideMasked(Site, Instruction::SRem, Args);
  case Intrinsic::masked_urem:
    return divideMasked(Site, Instruction::URem, Args);
  case Intrinsic::vector_partial_reduce_add:
    return reducePartly(Args);
  case Intrinsic::not_intrinsic:
    Run.unsupported(Site.getCalledOperand()->getName());
    return {};
  default:
    if (std::optional<RefValue> Permuted = permute(Site, Args))
      return *Permuted;
    return askMachine(Site, Args);
  }
}

} // namespace iselfuzz::interp
