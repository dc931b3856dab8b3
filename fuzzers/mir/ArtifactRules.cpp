// The rules of the opcodes that make, move and regroup bits.

#include "fuzzers/mir/Rules.h"

namespace iselfuzz::rules {

using namespace TargetOpcode;

static void emitConstant(Body &Out, const TypedOpcode &I) {
  Out.result(
      Out.B.buildConstant(I.Main, Out.drawInteger(widthOf(I.Main))).getReg(0));
}

static void emitFloatConstant(Body &Out, const TypedOpcode &I) {
  Out.result(
      Out.B.buildFConstant(I.Main, Out.drawFloat(widthOf(I.Main))).getReg(0));
}

static void emitUndefined(Body &Out, const TypedOpcode &I) {
  Out.vagueResult(Out.B.buildUndef(I.Main).getReg(0));
}

static TypeList widerTypes(const MIRTarget &, LLT Ty) {
  unsigned Width = widthOf(Ty);
  auto Next = static_cast<unsigned>(NextPowerOf2(std::max(Width, 4U)));
  return atWidths(
      Ty, {Next, 64, Width * 3, 32, Width * 2, 128, Width + 1, 24, 48, 96},
      Width + 1, 512);
}

static TypeList narrowerTypes(const MIRTarget &, LLT Ty) {
  unsigned Width = widthOf(Ty);
  return atWidths(Ty,
                  {bit_floor(Width - 1), 8, Width * 3 / 4, 32, 16, 64, 1,
                   Width / 2, Width - 1, 24, 48, 96},
                  1, Width - 1);
}

static void emitExtend(Body &Out, const TypedOpcode &I) {
  if (I.Opcode != G_ANYEXT) {
    plain<Role::Other, Role::Main>(Out, I);
    return;
  }
  auto Wide = Out.B.buildAnyExt(I.Other, Out.piece(I.Main));
  if (Out.varies(0.25))
    Out.result(Out.B.buildZExtInReg(I.Other, Wide, widthOf(I.Main)).getReg(0));
  else if (Out.varies(0.25))
    Out.result(Out.B.buildSExtInReg(I.Other, Wide, widthOf(I.Main)).getReg(0));
  else
    Out.vagueResult(Wide.getReg(0));
}

/// The ways to cut \p Total into equal parts, as the size of a part.
static SmallVector<unsigned> partSizes(unsigned Total) {
  SmallVector<unsigned> Sizes;
  for (unsigned Count : {2, 3, 4, 5, 6, 7, 8, 12, 16})
    if (Total % Count == 0)
      Sizes.push_back(Total / Count);
  return Sizes;
}

static TypeList sameSizeTypes(const MIRTarget &, LLT Ty) {
  TypeList Types = {LLT::scalar(bitsOf(Ty))};
  for (unsigned Width : partSizes(bitsOf(Ty)))
    Types.push_back(vectorOf(bitsOf(Ty) / Width, LLT::scalar(Width)));
  erase(Types, Ty);
  return Types;
}

static void emitJoin(Body &Out, const TypedOpcode &I) {
  unsigned Count = I.Opcode == G_BUILD_VECTOR_TRUNC
                       ? lanesOf(I.Other)
                       : bitsOf(I.Other) / bitsOf(I.Main);
  SmallVector<SrcOp> Parts;
  for (unsigned N = 0; N < Count; ++N)
    Parts.push_back(Out.piece(I.Main));
  emit(Out, I.Opcode, {I.Other}, Parts);
}

/// A few values of \p Ty end to end: a wider scalar, or a longer vector.
static TypeList multiples(const MIRTarget &, LLT Ty) {
  TypeList Types;
  for (unsigned Count : {2, 3, 4, 6, 8})
    if (Count <= 4 || bitsOf(Ty) <= 16)
      Types.push_back(Ty.multiplyElements(Count));
  return Types;
}

static TypeList mergedTypes(const MIRTarget &Target, LLT Ty) {
  TypeList Types = multiples(Target, Ty);
  for (LLT &Whole : Types)
    Whole = LLT::scalar(bitsOf(Whole));
  return Types;
}

static TypeList truncatedVectors(const MIRTarget &, LLT Ty) {
  TypeList Types;
  for (unsigned Width : {widthOf(Ty) / 2, 8U, 16U, 1U, 24U})
    if (Width > 0 && Width < widthOf(Ty))
      for (unsigned Lanes : {2, 4, 3, 8})
        Types.push_back(vectorOf(Lanes, LLT::scalar(Width)));
  return Types;
}

static TypeList subvectors(const MIRTarget &, LLT Ty) {
  TypeList Types;
  for (unsigned Lanes : {lanesOf(Ty) / 2, 2U, 3U, 4U})
    if (Lanes > 1 && Lanes < lanesOf(Ty))
      Types.push_back(vectorOf(Lanes, Ty.getScalarType()));
  return Types;
}

static bool isDivisible(LLT Ty) { return !Ty.isPointer(); }

static TypeList equalParts(const MIRTarget &, LLT Ty) {
  if (!Ty.isVector())
    return atWidths(Ty, partSizes(bitsOf(Ty)));
  TypeList Types = {Ty.getScalarType()};
  for (unsigned Lanes : partSizes(lanesOf(Ty)))
    Types.push_back(vectorOf(Lanes, Ty.getScalarType()));
  // The verifier also lets a vector fall into scalars of another width.
  if (isInteger(Ty) && lanesOf(Ty) % 2 == 0)
    Types.push_back(LLT::scalar(bitsOf(Ty) / 2));
  return Types;
}

static void emitUnmerge(Body &Out, const TypedOpcode &I) {
  auto Parts = Out.B.buildUnmerge(I.Other, Out.piece(I.Main));
  unsigned Count = Parts->getNumDefs();
  // Unused results have combines of their own.
  unsigned Sure = Out.Rng.below(Count);
  for (unsigned N = 0; N < Count; ++N)
    if (N == Sure || !Out.varies(1 - 1.7 / Count))
      Out.result(Parts.getReg(N));
}

/// Any bits of a scalar, or whole lanes of a vector.
static TypeList fields(const MIRTarget &Target, LLT Ty) {
  if (!Ty.isVector())
    return narrowerTypes(Target, Ty);
  TypeList Types = subvectors(Target, Ty);
  Types.insert(Types.begin(), Ty.getScalarType());
  return Types;
}

/// Where a field of the other type starts in the main type. That of a subvector
/// is in lanes, and a multiple of its length. Any other is in bits.
static int64_t drawFieldOffset(Body &Out, const TypedOpcode &I) {
  bool InBits = I.Opcode == G_EXTRACT || I.Opcode == G_INSERT;
  unsigned Step = bitsOf(I.Other);
  if (InBits && Out.varies(0.5))
    Step = I.Main.isVector() ? widthOf(I.Main) : Out.Rng.pick({1, 8});
  unsigned Last = (bitsOf(I.Main) - bitsOf(I.Other)) / Step;
  int64_t Bit = Step * (Out.varies(0.8) ? Out.Rng.between(0, Last) : Last);
  return InBits ? Bit : Bit / widthOf(I.Main);
}

static void emitExtract(Body &Out, const TypedOpcode &I) {
  int64_t At = drawFieldOffset(Out, I);
  emit(Out, I.Opcode, {I.Other}, {Out.piece(I.Main), At});
}

static void emitInsert(Body &Out, const TypedOpcode &I) {
  int64_t At = drawFieldOffset(Out, I);
  emit(Out, I.Opcode, {I.Main}, {Out.piece(I.Main), Out.operand(I.Other), At});
}

/// Targets match splats, slides, reversals and strides, and their near misses.
static SmallVector<int> drawMask(Body &Out, unsigned Length, unsigned Lanes) {
  bool Regular = Out.varies(0.6);
  int Start = Out.Rng.pick<int>({0, 1, int(Lanes) - 1, int(Lanes) / 2});
  int Stride = Out.Rng.pick({0, 1, 1, 2, -1});
  bool Interleaved = Out.Rng.chance(0.3);
  SmallVector<int> Mask;
  for (int N = 0; N < int(Length); ++N) {
    int Lane = Interleaved ? Start + N / 2 * Stride + N % 2 * int(Lanes)
                           : Start + N * Stride;
    Mask.push_back(Regular && !Out.varies(0.05)
                       ? (Lane + 2 * Lanes * MaxLanes) % (2 * Lanes)
                       : Out.Rng.below(2 * Lanes));
  }
  return Mask;
}

static TypeList shuffledTypes(const MIRTarget &Target, LLT Ty) {
  TypeList Types = {Ty, Ty.multiplyElements(2)};
  append_range(Types, subvectors(Target, Ty));
  return Types;
}

static void emitShuffle(Body &Out, const TypedOpcode &I) {
  Register First = Out.operand(I.Main);
  Register Second = Out.piece(I.Main);
  SmallVector<int> Mask = drawMask(Out, lanesOf(I.Other), lanesOf(I.Main));
  bool HasHole = Out.varies(0.2);
  if (HasHole)
    Mask[Out.Rng.below(Mask.size())] = -1;
  Register Mixed =
      Out.B.buildShuffleVector(I.Other, First, Second, Mask).getReg(0);
  HasHole ? Out.vagueResult(Mixed) : Out.result(Mixed);
}

ArrayRef<Rule> artifactRules() {
  using enum TypeRule;
  using enum Role;
  static constexpr Rule Table[] = {
      {Constant, isScalar, nullptr, emitConstant},
      {FloatConstant, [](LLT Ty) { return Ty.isScalar() && canBeFloat(Ty); },
       nullptr, emitFloatConstant},
      {Undefined, anyType, nullptr, emitUndefined},
      {Copy, anyType, nullptr, plain<Main, Piece>},
      {Extend, isInteger, widerTypes, emitExtend},
      {Truncate, isInteger, narrowerTypes, plain<Other, Piece>},
      {SaturatingTruncate, isInteger, narrowerTypes, plain<Other, Main>},
      {Bitcast, isInteger, sameSizeTypes, plain<Other, Piece>},
      {Merge, isScalar, mergedTypes, emitJoin},
      {BuildVector, [](LLT Ty) { return !Ty.isVector(); }, multiples, emitJoin},
      {Concat, isVector, multiples, emitJoin},
      {BuildVectorTrunc, isScalar, truncatedVectors, emitJoin},
      {Unmerge, isDivisible, equalParts, emitUnmerge},
      {Extract, isDivisible, fields, emitExtract},
      {Insert, isDivisible, fields, emitInsert},
      {ExtractSubvector, isVector, subvectors, emitExtract},
      {InsertSubvector, isVector, subvectors, emitInsert},
      {ExtractElement, isVector, nullptr, plain<Lane, Piece, LaneIndex>},
      {InsertElement, isVector, nullptr, plain<Main, Piece, Lane, LaneIndex>},
      {Shuffle, isVector, shuffledTypes, emitShuffle},
      {Compress, isVector, nullptr, plain<Main, Main, Boolean, Piece>},
  };
  return Table;
}

} // namespace iselfuzz::rules
