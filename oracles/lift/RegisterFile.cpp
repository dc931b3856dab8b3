#include "oracles/lift/RegisterFile.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace iselfuzz {

void RegisterFile::write(MCRegister Reg, Value *V) {
  forget(Reg);
  Held.emplace_back(Reg, V);
}

void RegisterFile::forget(MCRegister Reg) {
  erase_if(Held,
           [&](const auto &Old) { return TRI->regsOverlap(Old.first, Reg); });
}

Value *RegisterFile::holderOf(MCRegister Reg) const {
  for (auto [Holder, V] : Held)
    if (TRI->regsOverlap(Holder, Reg))
      return V;
  return nullptr;
}

Value *RegisterFile::read(BitBuilder &B, MCRegister Reg, Type *Ty) const {
  unsigned Size = B.sizeOf(Ty);
  Value *Pieced = nullptr;
  for (auto [Holder, V] : Held) {
    if (Holder == Reg)
      return B.resize(V, Ty);
    if (!TRI->regsOverlap(Holder, Reg))
      continue;
    if (unsigned Part = TRI->getSubRegIndex(Holder, Reg)) {
      uint64_t Offset = TRI->getSubRegIdxOffset(Part);
      if (Offset == 0)
        return B.resize(V, Ty);
      return Offset + Size <= B.sizeOf(V) ? B.extractBits(V, Offset, Ty)
                                          : nullptr;
    }
    unsigned Part = TRI->getSubRegIndex(Reg, Holder);
    if (!Part)
      return nullptr;
    uint64_t Offset = TRI->getSubRegIdxOffset(Part);
    if (Offset == 0 && Size <= B.sizeOf(V))
      return B.resize(V, Ty);
    if (Offset + B.sizeOf(V) <= Size)
      Pieced = B.insertBits(Pieced ? Pieced : B.filler(Ty), V, Offset);
  }
  return Pieced;
}

} // namespace iselfuzz
