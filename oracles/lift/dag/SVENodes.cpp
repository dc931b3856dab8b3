// What AArch64's nodes for SVE mean. A vector with few lanes has them spread
// over its register.

#include "oracles/lift/dag/Lanes.h"

namespace iselfuzz {

/// The predicate comes first. If it \p Merges, the last operand gives the lanes
/// that are off.
static Value *predicated(NodeLifter &L, unsigned Opcode, bool Merges) {
  if (!Opcode || !L.type(0)->isVectorTy() || L.lanes(1) != L.lanes(0) ||
      L.lanes(2) != L.lanes(0))
    return L.fail(L.name());
  unsigned End = L.count() - Merges;
  Value *Result = L.as(Opcode, to_vector(seq(2U, End)));
  return L.B.CreateSelect(L.integer(1), Result,
                          Merges ? L.bits(End) : L.B.filler(Result->getType()));
}

static StringRef stemOf(NodeLifter &L, StringRef Ending) {
  return L.name().split("::").second.drop_back(Ending.size());
}

template <unsigned Opcode> static Value *predicatedAs(NodeLifter &L) {
  return predicated(L, Opcode, false);
}
static Value *predicatedByName(NodeLifter &L) {
  return predicated(L, opcodeNamed(stemOf(L, "_PRED")), false);
}
static Value *mergingByName(NodeLifter &L) {
  return predicated(L, opcodeNamed(stemOf(L, "_MERGE_PASSTHRU")), true);
}

template <Intrinsic::ID ID> static Value *toInteger(NodeLifter &L) {
  if (L.lanes(2) != L.lanes(0))
    return L.fail(L.name());
  return L.B.CreateSelect(L.integer(1),
                          L.B.CreateIntrinsic(L.type(0), ID, {L.real(2)}),
                          L.integer(3));
}

static Value *zeroExtendInPlace(NodeLifter &L) {
  return L.B.CreateSelect(
      L.integer(1), L.B.extendInPlace(L.integer(2), L.immediate(3), false),
      L.integer(4));
}

static Value *allTrue(NodeLifter &L) {
  constexpr uint64_t Eight = 8, Longest = 13, All = 31;
  uint64_t Pattern = L.immediate(1);
  if (Pattern == 0 || (Pattern > Longest && Pattern != All))
    return L.failOn("with an unusual pattern");
  uint64_t Count = Pattern == All     ? L.lanes(0)
                   : Pattern <= Eight ? Pattern
                                      : Eight << (Pattern - Eight);
  return lanesBelow(L, L.B.getInt32(Count <= L.lanes(0) ? Count : 0));
}

static Value *whileLower(NodeLifter &L) {
  return lanesBelow(
      L, L.B.intrinsic(Intrinsic::usub_sat, {L.integer(3), L.integer(2)}));
}

/// Nothing is known of the lanes between those of a vector that has fewer.
static Value *respread(NodeLifter &L) {
  unsigned From = L.lanes(1), To = L.lanes(0);
  if (L.width(0) != L.width(1))
    return L.failOn("of mismatched types");
  Value *Lanes = L.integer(1), *Open = L.B.unknown(Lanes->getType());
  return L.pickLanes(0, Lanes, Open, [&](unsigned I) {
    return I * From % To ? From : I * From / To;
  });
}

template <unsigned Half, bool Signed> static Value *unpack(NodeLifter &L) {
  Value *Lanes = L.pickLanes(0, L.integer(1), nullptr,
                             [&](unsigned I) { return Half * L.lanes(0) + I; });
  return L.realType(0)->isFPOrFPVectorTy()
             ? Lanes
             : L.B.CreateIntCast(Lanes, L.type(0), Signed);
}

static Value *compare(NodeLifter &L) {
  return L.B.CreateAnd(L.integer(1), L.compare(2, 3, 4));
}

static Value *insertFirst(NodeLifter &L) {
  Value *Moved = L.pickLanes(0, L.integer(1), nullptr,
                             [](unsigned I) { return I ? I - 1 : 0; });
  return L.B.CreateInsertElement(
      Moved, L.B.resize(L.bits(2), L.type(0)->getScalarType()), uint64_t(0));
}

ArrayRef<TargetNode> sveNodes() {
  static const TargetNode Rows[] = {
      {"PTRUE", allTrue},
      {"llvm.aarch64.sve.whilelo", whileLower},
      {"REINTERPRET_CAST", respread},
      {"SUNPKLO", unpack<0, true>},
      {"SUNPKHI", unpack<1, true>},
      {"UUNPKLO", unpack<0, false>},
      {"UUNPKHI", unpack<1, false>},
      {"SETCC_MERGE_ZERO", compare},
      {"INSR", insertFirst},
      {"TBL",
       [](NodeLifter &L) { return lookUp(L, L.integer(1), L.integer(2)); }},
      {"FCVTZS_MERGE_PASSTHRU", toInteger<Intrinsic::fptosi_sat>},
      {"FCVTZU_MERGE_PASSTHRU", toInteger<Intrinsic::fptoui_sat>},
      {"ZERO_EXTEND_INREG_MERGE_PASSTHRU", zeroExtendInPlace},
      {"FMIN_PRED", predicatedAs<ISD::FMINIMUM>},
      {"FMAX_PRED", predicatedAs<ISD::FMAXIMUM>},
      {"FMINNM_PRED", predicatedAs<ISD::FMINNUM_IEEE>},
      {"FMAXNM_PRED", predicatedAs<ISD::FMAXNUM_IEEE>},
      {"*_PRED", predicatedByName},
      {"*_MERGE_PASSTHRU", mergingByName},
  };
  return Rows;
}

} // namespace iselfuzz
