// The values that physical registers hold at one point of a function.

#pragma once

#include "oracles/lift/BitBuilder.h"

#include "llvm/MC/MCRegister.h"

namespace llvm {
class TargetRegisterInfo;
} // namespace llvm

namespace iselfuzz {

/// A value that is smaller than its register lies in the low bits.
class RegisterFile {
public:
  explicit RegisterFile(const TargetRegisterInfo &TRI) : TRI(&TRI) {}

  void write(MCRegister Reg, Value *V);
  /// Forgets every register that overlaps \p Reg.
  void forget(MCRegister Reg);
  void clear() { Held.clear(); }

  /// \p Reg as a \p Ty, with open bits where only a part of it is known. Null
  /// if no part is.
  Value *read(BitBuilder &B, MCRegister Reg, Type *Ty) const;
  /// A value that lies in \p Reg or overlaps it, or null.
  Value *holderOf(MCRegister Reg) const;

private:
  const TargetRegisterInfo *TRI;
  /// No two overlap.
  SmallVector<std::pair<MCRegister, Value *>, 8> Held;
};

} // namespace iselfuzz
