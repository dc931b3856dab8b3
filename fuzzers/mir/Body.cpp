#include "fuzzers/mir/Body.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"

namespace iselfuzz {

Register Body::constant(LLT Ty, int64_t Value) {
  return B.buildConstant(Ty, APInt(64, Value).sextOrTrunc(widthOf(Ty)))
      .getReg(0);
}

Register Body::operandBelow(LLT Ty, uint64_t Bound) {
  if (Bound == 1 || varies(0.45))
    return constant(Ty, Rng.chance(0.2) ? Bound - 1 : Rng.below(Bound));
  Register Any = operand(Ty);
  uint64_t Masked = bit_floor(Bound);
  Register Low = B.buildAnd(Ty, Any, constant(Ty, Masked - 1)).getReg(0);
  // A mask alone would never reach the top of the range.
  if (Masked == Bound || varies(0.5))
    return Low;
  return B.buildAdd(Ty, Low, constant(Ty, Bound - Masked)).getReg(0);
}

APInt Body::drawInteger(unsigned Width) {
  unsigned Bit = Rng.below(Width);
  switch (Rng.below(10)) {
  case 0:
  case 1:
    return APInt(64, Rng.between(-2, 2)).sextOrTrunc(Width);
  case 2:
  case 3:
    return APInt(64, Rng.between(-20, 70)).sextOrTrunc(Width);
  case 4:
    return APInt::getOneBitSet(Width, Bit);
  case 5:
    return APInt::getLowBitsSet(Width, Rng.chance(0.5) ? Bit : Bit & ~7U);
  case 6:
    return APInt::getBitsSetFrom(Width, Bit);
  case 7:
    return APInt::getSignedMinValue(Width) - Rng.below(2);
  default:
    return Rng.bits(Width);
  }
}

APFloat Body::drawFloat(unsigned Width) {
  const fltSemantics &Format = getFltSemanticForLLT(LLT::scalar(Width));
  if (Rng.chance(0.2))
    return APFloat(Format, Rng.bits(Width));
  APFloat Value(Rng.pick({0.0, 0.0, 0.1, 0.5, 1.0, 1.0, 1.5, 2.0, 3.0, 255.0,
                          0x1p31, 0x1p63, HUGE_VAL}));
  bool Inexact = false;
  Value.convert(Format, APFloat::rmNearestTiesToEven, &Inexact);
  return Rng.chance(0.3) ? -Value : Value;
}

Address Body::offsetBy(Address Base, int64_t Offset) {
  if (Offset == 0)
    return Base;
  LLT Ty = typeOf(Base.Pointer);
  Register Amount = constant(Target.offsetType(Ty), Offset);
  return {B.buildPtrAdd(Ty, Base.Pointer, Amount).getReg(0),
          commonAlignment(Base.Alignment, Offset)};
}

Address Body::fresh(unsigned Parameter, unsigned &Used, unsigned Bytes) {
  unsigned Offset =
      alignTo(Used, std::min(Align(bit_ceil(Bytes)), BaseAlignment));
  Used = Offset + Bytes;
  return offsetBy({Case.Parameters[Parameter], BaseAlignment}, Offset);
}

MachineMemOperand &Body::describe(Address At, LLT InMemory,
                                  MachineMemOperand::Flags Flags,
                                  AtomicOrdering Order,
                                  AtomicOrdering OnFailure) {
  // More than natural alignment would be true, but rare in real code.
  Align Claimed = std::min(At.Alignment, Align(bit_ceil(bytesOf(InMemory))));
  return *B.getMF().getMachineMemOperand(
      MachinePointerInfo(typeOf(At.Pointer).getAddressSpace()), Flags, InMemory,
      Claimed, AAMDNodes(), nullptr, SyncScope::System, Order, OnFailure);
}

Register Body::load(LLT Ty, Address From) {
  return B
      .buildLoad(Ty, From.Pointer,
                 describe(From, Ty, MachineMemOperand::MOLoad))
      .getReg(0);
}

void Body::store(Register Value, Address To) {
  B.buildStore(Value, To.Pointer,
               describe(To, typeOf(Value), MachineMemOperand::MOStore));
}

} // namespace iselfuzz
