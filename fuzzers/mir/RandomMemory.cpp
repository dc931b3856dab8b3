// Where the loads and stores of a random body go. The address of a frame object
// or a global is only ever accessed, so no result depends on it.

#include "fuzzers/mir/RandomBody.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Constants.h"

namespace iselfuzz {

static bool mayAccess(const AddressSpace *Space, Access Kind) {
  return !Space || !Space->ReadOnly || Kind == Access::Read;
}

/// Filled with operands, a word at a time.
std::optional<Address> RandomBody::frameObject(unsigned Bytes) {
  LLT Pointer = Target.pointer(Target.Layout.getAllocaAddrSpace());
  unsigned Step = bytesOf(Target.Word), Size = alignTo(Bytes, Step);
  if (Size > 4 * Step || !adopt(TargetOpcode::G_FRAME_INDEX, Pointer))
    return std::nullopt;
  int Index = B.getMF().getFrameInfo().CreateStackObject(Size, Align(Step),
                                                         /*isSpillSlot=*/false);
  Address Object = {B.buildFrameIndex(Pointer, Index).getReg(0), Align(Step)};
  for (unsigned Offset = 0; Offset < Size; Offset += Step) {
    Register Word = operand(Target.Word);
    store(Word, offsetBy(Object, Offset));
  }
  return Object;
}

std::optional<Address> RandomBody::globalObject(unsigned Bytes, Access Kind) {
  SmallVector<unsigned> Spaces;
  for (const AddressSpace &Space : Target.Spec.Semantics.AddressSpaces)
    if (Space.HoldsGlobals && mayAccess(&Space, Kind))
      Spaces.push_back(Space.Number);
  unsigned Space = Spaces.empty() ? 0 : Rng.pick(Spaces);
  if (!adopt(TargetOpcode::G_GLOBAL_VALUE, Target.pointer(Space)))
    return std::nullopt;

  SmallVector<uint8_t> Contents(Bytes);
  for (uint8_t &Byte : Contents)
    Byte = Rng.next();
  Constant *Initial = ConstantDataArray::get(Case.M.getContext(), Contents);
  auto *Global = new GlobalVariable(
      Case.M, Initial->getType(), /*isConstant=*/Kind == Access::Read,
      GlobalValue::ExternalLinkage, Initial, "g" + Twine(Case.M.global_size()),
      nullptr, GlobalValue::NotThreadLocal, Space);
  Global->setAlignment(BaseAlignment);
  Global->setDSOLocal(true);
  return Address{B.buildGlobalValue(Target.pointer(Space), Global).getReg(0),
                 BaseAlignment};
}

Address RandomBody::parameterMemory(unsigned Bytes, Access Kind) {
  for (Register Parameter : drop_begin(Case.Parameters, 2)) {
    LLT Ty = typeOf(Parameter);
    if (Ty.isPointer() &&
        mayAccess(Target.Spec.Semantics.addressSpace(Ty.getAddressSpace()),
                  Kind) &&
        Rng.chance(0.8) && adopt("access-through", Ty))
      return {Parameter, BaseAlignment};
  }
  // Overlap the last output, to try the ordering of accesses.
  if (OutputBytes > 0 && Rng.chance(0.4)) {
    unsigned Offset = OutputBytes - Rng.between(1, std::min(OutputBytes, 8U));
    OutputBytes = std::max(OutputBytes, Offset + Bytes);
    return offsetBy({Case.Parameters[1], BaseAlignment}, Offset);
  }
  return Kind == Access::Read ? freshInput(Bytes) : freshOutput(Bytes);
}

/// The same memory through another address space.
Address RandomBody::disguise(Address At, Access Kind) {
  const TargetSemantics &Semantics = Target.Spec.Semantics;
  LLT From = typeOf(At.Pointer);
  const AddressSpace *Source = Semantics.addressSpace(From.getAddressSpace());
  if (!Source || Source->CastsTo.empty())
    return At;
  const AddressSpace *To = Semantics.addressSpace(Rng.pick(Source->CastsTo));
  // Not just any memory lies in an aperture, or stays constant.
  if (!To || To->Widening == PointerWidening::Aperture ||
      !mayAccess(To, Kind) ||
      !adopt("access-through", Target.pointer(To->Number), From))
    return At;
  return {
      B.buildAddrSpaceCast(Target.pointer(To->Number), At.Pointer).getReg(0),
      At.Alignment};
}

void RandomBody::withMemory(unsigned Bytes, Access Kind,
                            function_ref<void(Address)> Use) {
  unsigned Offset = Rng.chance(0.4) ? Rng.pick({1, 2, 3, 4, 8, 16}) : 0;
  unsigned Stride = Rng.chance(0.2) ? Rng.pick({1, 2, 4, 8}) : 0;
  unsigned Size = Bytes + Offset + 3 * Stride;

  std::optional<Address> Frame, Global;
  if (Rng.chance(0.25))
    Frame = frameObject(Size);
  else if (Rng.chance(0.25))
    Global = globalObject(Size, Kind);
  Address At = Frame ? *Frame : Global ? *Global : parameterMemory(Size, Kind);

  if (Rng.chance(0.4))
    At = disguise(At, Global ? Kind : Access::Write);
  if (Stride != 0) {
    LLT Pointer = typeOf(At.Pointer), Index = Target.offsetType(Pointer);
    Register Count = operandBelow(Index, 4);
    auto Scaled = B.buildShl(Index, Count, constant(Index, Log2_32(Stride)));
    At = {B.buildPtrAdd(Pointer, At.Pointer, Scaled).getReg(0),
          commonAlignment(At.Alignment, Stride)};
  }
  Use(offsetBy(At, Offset));

  if (Frame && Kind == Access::Write)
    for (unsigned Read = 0; Read < Size; Read += bytesOf(Target.Word))
      vagueResult(load(Target.Word, offsetBy(*Frame, Read)));
}

} // namespace iselfuzz
