#include "oracles/interp/RefValue.h"

#include "target/versions/FloatLiterals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/raw_ostream.h"

namespace iselfuzz {

APInt Lane::smin() const {
  APInt Least = umin();
  if (Unspecified.isSignBitSet())
    Least.setSignBit();
  return Least;
}

APInt Lane::smax() const {
  APInt Greatest = umax();
  if (Unspecified.isSignBitSet())
    Greatest.clearSignBit();
  return Greatest;
}

bool Lane::allows(const APInt &Actual, Type *Ty) const {
  if (Poison)
    return true;
  if (!mayBe(Actual))
    return false;
  return !IsNaN || !Ty->isFloatingPointTy() ||
         APFloat(Ty->getFltSemantics(), Actual).isNaN();
}

bool isVectorTuple(const Type *Ty) {
  return Ty->isTargetExtTy() && Ty->getTargetExtName() == "riscv.vector.tuple";
}

Type *atVScale(Type *Ty, unsigned VScale) {
  if (!VScale || !Ty->isScalableTy())
    return Ty;
  if (auto *Vector = dyn_cast<ScalableVectorType>(Ty))
    return FixedVectorType::get(Ty->getScalarType(),
                                Vector->getMinNumElements() * VScale);
  SmallVector<Type *> Members;
  for (Type *Member : Ty->subtypes())
    Members.push_back(atVScale(Member, VScale));
  if (isVectorTuple(Ty))
    return ArrayType::get(Members[0],
                          cast<TargetExtType>(Ty)->getIntParameter(0));
  if (Ty->isArrayTy())
    return ArrayType::get(Members[0], Ty->getArrayNumElements());
  return Ty->isStructTy() ? StructType::get(Ty->getContext(), Members) : Ty;
}

/// The types that a vector, an array or a struct holds, in order.
static SmallVector<Type *> memberTypes(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return SmallVector<Type *>(Vector->getNumElements(), Ty->getScalarType());
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return SmallVector<Type *>(Array->getNumElements(),
                               Array->getElementType());
  return SmallVector<Type *>(Ty->subtypes());
}

static bool hasMembers(Type *Ty) {
  return isa<FixedVectorType, ArrayType, StructType>(Ty);
}

SmallVector<Type *> laneTypes(Type *Ty) {
  if (Ty->isVoidTy())
    return {};
  if (!hasMembers(Ty))
    return {Ty};
  if (Ty->isVectorTy())
    return memberTypes(Ty);
  SmallVector<Type *> Types;
  for (Type *Member : memberTypes(Ty))
    Types.append(laneTypes(Member));
  return Types;
}

static void printBits(raw_ostream &OS, const APInt &Bits, Type *Ty) {
  if (Ty->isFloatingPointTy())
    OS << floatLiteral(APFloat(Ty->getFltSemantics(), Bits));
  else if (Ty->isPointerTy() && Bits.isZero())
    OS << "null";
  else if (Ty->isPointerTy())
    OS << "inttoptr (i" << Bits.getBitWidth() << ' '
       << toString(Bits, 10, /*Signed=*/false) << " to " << *Ty << ')';
  else if (Bits.getBitWidth() == 1)
    OS << toStringRef(Bits.isOne());
  else
    OS << Bits;
}

static void printLane(raw_ostream &OS, const Lane &Shown, Type *Ty) {
  if (Shown.Poison || Shown.Unspecified.isAllOnes()) {
    OS << (Shown.Poison ? "poison" : "undef");
    return;
  }
  printBits(OS, Shown.Bits, Ty);
  if (Shown.IsNaN)
    OS << " /* or another NaN */";
  else if (!Shown.isExact())
    OS << " /* bits 0x" << toString(Shown.Unspecified, 16, /*Signed=*/false)
       << " unspecified */";
}

static std::pair<StringRef, StringRef> bracketsOf(Type *Ty) {
  if (Ty->isVectorTy())
    return {"<", ">"};
  if (Ty->isArrayTy())
    return {"[", "]"};
  if (cast<StructType>(Ty)->isPacked())
    return {"<{ ", " }>"};
  return {"{ ", " }"};
}

/// Prints a value of type \p Ty, and takes its lanes off \p Lanes.
static void printValue(raw_ostream &OS, Type *Ty, ArrayRef<Lane> &Lanes) {
  Ty->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  OS << ' ';
  if (!hasMembers(Ty)) {
    printLane(OS, Lanes.front(), Ty);
    Lanes = Lanes.drop_front();
    return;
  }
  auto [Open, Close] = bracketsOf(Ty);
  OS << Open;
  ListSeparator Comma;
  for (Type *Member : memberTypes(Ty))
    printValue(OS << Comma, Member, Lanes);
  OS << Close;
}

std::string formatValue(const RefValue &Shown) {
  if (!Shown.Ty || Shown.Ty->isVoidTy())
    return "void";
  std::string Text;
  raw_string_ostream OS(Text);
  ArrayRef<Lane> Lanes = Shown.Lanes;
  printValue(OS, Shown.Ty, Lanes);
  return Text;
}

} // namespace iselfuzz
