// Toy's assembly text, read into instructions and data.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <array>
#include <vector>

namespace toy {

using Word = uint32_t;

/// The runner protocol leaves these addresses to us.
inline constexpr Word CodeStart = 0x0400'0000, DataStart = 0x0500'0000;
inline constexpr Word StackStart = 0x0D00'0000, StackEnd = 0x0E00'0000;

enum Register : Word { SP = 12, FP, BP, NumRegisters };

class Machine;

/// Each operand is a register's number, an immediate or an address.
using Operands = std::array<Word, 4>;

struct Instruction {
  void (*Execute)(Machine &M, const Operands &Op);
  Operands Op;
};

struct Program {
  /// An instruction takes one address.
  std::vector<Instruction> Code;
  std::vector<uint8_t> Data;
  llvm::StringMap<Word> Symbols;
};

/// Assembles and links \p Files. \p Externals are symbols defined elsewhere.
llvm::Expected<Program> assemble(llvm::ArrayRef<std::string> Files,
                                 const llvm::StringMap<Word> &Externals);

} // namespace toy
