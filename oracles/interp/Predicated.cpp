// The intrinsics llvm.vp.*, which act on the lanes that a mask picks among the
// first so many.

#include "oracles/interp/Machine.h"

namespace iselfuzz::interp {

/// Nothing if the run stops.
std::optional<unsigned> Machine::lengthAmong(const RefValue &Length,
                                             size_t Lanes) {
  if (!Run.requireExact(Length.Lanes[0], "vector length"))
    return std::nullopt;
  if (Length.Lanes[0].Bits.ule(Lanes))
    return Length.Lanes[0].Bits.getZExtValue();
  Run.undefined("a vector length is greater than its vector");
  return std::nullopt;
}

RefValue Machine::enabledLanes(const RefValue &Mask, unsigned Length) {
  RefValue Enabled = Mask;
  for (Lane &Each : drop_begin(Enabled.Lanes, Length))
    Each = Lane::boolean(false);
  return Enabled;
}

static bool isOn(const Lane &Flag) {
  return Flag.isExact() && Flag.Bits.isOne();
}

/// \p Value, with poison in each lane that may not be \p Enabled.
static RefValue onlyWhere(const RefValue &Enabled, RefValue Value,
                          RunState &Run) {
  for (auto [Each, Flag] : zip(Value.Lanes, Enabled.Lanes))
    if (!isOn(Flag))
      Each = Flag.isExact() ? Lane::poison(Each.width())
                            : Run.perhapsPoison(Each.width());
  return Value;
}

RefValue Machine::computeEnabled(const VPIntrinsic &Site, Operands Args,
                                 const RefValue &Enabled) {
  const auto &Op = cast<Operator>(Site);
  std::optional<Intrinsic::ID> ID = Site.getFunctionalIntrinsicID();
  unsigned Code = ID ? intrinsic(*ID) : Site.getFunctionalOpcode().value_or(0);
  if (Code == Instruction::PtrToInt || Code == Instruction::IntToPtr) {
    RefValue Result{typeOf(Site), {}};
    for (const Lane &Each : Args[0].Lanes)
      Result.Lanes.push_back(Mem.resize(Each, laneWidth(Result.Ty, Layout)));
    return Result;
  }
  if ((!isIntegerOp(Code) && !isFloatOp(Code)) ||
      Args[0].Ty->isPtrOrPtrVectorTy()) {
    Run.unsupported(Intrinsic::getBaseName(Site.getIntrinsicID()));
    return {};
  }
  // A division cannot trap in a lane that is off.
  SmallVector<RefValue, 3> Harmless(Args);
  if (Instruction::isIntDivRem(Code))
    for (auto [Dividend, Divisor, Flag] :
         zip_equal(Harmless[0].Lanes, Harmless[1].Lanes, Enabled.Lanes))
      if (Run.requireExact(Flag, "mask") && !isOn(Flag))
        Dividend = Divisor = Lane::exactly(APInt(Divisor.width(), 1));
  return applyToLanes(Code, Op, Harmless);
}

/// The operands are two vectors, an offset, a mask and the vectors' lengths.
RefValue Machine::splicePredicated(Operands Args) {
  size_t Count = Args[0].Lanes.size();
  std::optional<unsigned> First = lengthAmong(Args[4], Count),
                          Second = lengthAmong(Args[5], Count);
  if (!First || !Second)
    return {};
  int64_t Offset = Args[2].Lanes[0].Bits.getSExtValue();
  if (Offset >= *First || -Offset > *First) {
    Run.undefined("the offset of a splice is out of range");
    return {};
  }
  RefValue Result = Args[0];
  for (unsigned Index : seq(*Second)) {
    unsigned At = Index + (Offset < 0 ? *First + Offset : Offset);
    Result.Lanes[Index] =
        At < *First ? Args[0].Lanes[At] : Args[1].Lanes[At - *First];
  }
  return onlyWhere(enabledLanes(Args[3], *Second), std::move(Result), Run);
}

RefValue Machine::callPredicated(const VPIntrinsic &Site, Operands Args) {
  Intrinsic::ID ID = Site.getIntrinsicID();
  if (ID == Intrinsic::experimental_vp_splice)
    return splicePredicated(Args);
  // The condition of these two takes the place of a mask.
  bool Chooses = ID == Intrinsic::vp_select || ID == Intrinsic::vp_merge;
  const RefValue &Mask = Chooses ? Args[0] : Args[Args.size() - 2];
  std::optional<unsigned> Length = lengthAmong(Args.back(), Mask.Lanes.size());
  if (!Length)
    return {};
  RefValue Enabled = enabledLanes(Mask, *Length);
  Type *Ty = typeOf(Site);

  switch (ID) {
  case Intrinsic::vp_merge:
    return select(cast<Operator>(Site), {Enabled, Args[1], Args[2]});
  case Intrinsic::vp_select:
    for (Lane &Each : drop_begin(Enabled.Lanes, *Length))
      Each = Lane::poison(1);
    return select(cast<Operator>(Site), {Enabled, Args[1], Args[2]});
  case Intrinsic::vp_load:
  case Intrinsic::vp_store:
  case Intrinsic::vp_gather:
  case Intrinsic::vp_scatter:
  case Intrinsic::experimental_vp_strided_load:
  case Intrinsic::experimental_vp_strided_store: {
    bool IsStore = Ty->isVoidTy(), IsStrided = Args.size() == 4U + IsStore;
    RefValue Pointers = Args[IsStore];
    // Without an attribute, the whole vector has its type's alignment.
    if (!IsStrided && Pointers.Ty->isPointerTy() &&
        !Site.getPointerAlignment()) {
      AttrBuilder Promise(Site.getContext());
      Promise.addAlignmentAttr(Layout.getABITypeAlign(
          IsStore ? Site.getArgOperand(0)->getType() : Site.getType()));
      applyAttributes(AttributeSet::get(Site.getContext(), Promise), Pointers);
    }
    return accessLanes(
        Site, IsStore ? Args[0] : filled(Ty, Lane::poison), Pointers, Enabled,
        IsStrided ? std::optional(Args[IsStore + 1].Lanes[0]) : std::nullopt);
  }
  case Intrinsic::experimental_vp_reverse: {
    RefValue Result = Args[0];
    std::reverse(Result.Lanes.begin(), Result.Lanes.begin() + *Length);
    return onlyWhere(Enabled, std::move(Result), Run);
  }
  case Intrinsic::vp_cttz_elts: {
    RefValue Counted{Args[0].Ty, {}};
    for (auto [Each, Flag] :
         zip_first(ArrayRef(Args[0].Lanes).take_front(*Length), Enabled.Lanes))
      Counted.Lanes.push_back(
          selectLane(Flag, Each, Lane::exactly(APInt(Each.width(), 0)), Run));
    if (!isUIntN(Ty->getIntegerBitWidth(), Mask.Lanes.size()))
      Run.undefined("a count of lanes does not fit its type");
    return countTrailingZeroLanes(Ty, {Counted, Args[1]});
  }
  default:
    break;
  }

  if (isa<VPReductionIntrinsic>(Site)) {
    RefValue Picked{Args[1].Ty, {}};
    for (auto [Each, Flag] : zip_equal(Args[1].Lanes, Enabled.Lanes))
      if (Run.requireExact(Flag, "mask") && isOn(Flag))
        Picked.Lanes.push_back(Each);
    // A lane that is off counts as a neutral value, which may quiet a NaN.
    if (Picked.Lanes.empty() && Ty->isFloatingPointTy()) {
      Lane Start = Args[0].Lanes[0];
      if (possibleClasses(Start, Ty->getFltSemantics()) & fcNan)
        Start = Lane::unspecified(Start.width());
      RefValue Result{Ty, {Start}};
      applyFlags(cast<Operator>(Site), Result);
      return Result;
    }
    return reduce(Site,
                  reductionStep(Site.getFunctionalIntrinsicID().value_or(0)),
                  {Args[0], Picked});
  }
  return onlyWhere(Enabled, computeEnabled(Site, Args.drop_back(2), Enabled),
                   Run);
}

} // namespace iselfuzz::interp
