// Finds the basic blocks in the machine code of a function.

#pragma once

#include "support/LLVM.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

namespace iselfuzz {

struct DecodedFunction {
  /// Where each basic block starts, in order.
  std::vector<uint64_t> Blocks;
  /// Where each call of the function that was asked about returns to.
  std::vector<uint64_t> Returns;
  /// The immediates that it compares or masks with.
  std::vector<int64_t> Constants;
};

class BlockFinder {
public:
  /// The disassembler of \p Machine must be registered.
  static Expected<std::unique_ptr<BlockFinder>> create(const Triple &Machine);

  /// Finds nothing unless all of \p Code is instructions and each branch within
  /// it leads to the start of one. So no block starts in data or in mid
  /// instruction, and none starts with a trap either.
  DecodedFunction decode(ArrayRef<uint8_t> Code, uint64_t Address,
                         uint64_t Callee = 0) const;

private:
  BlockFinder(const Target &Backend, const Triple &Machine);

  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Processor;
  std::unique_ptr<MCInstrInfo> Opcodes;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstrAnalysis> Flow;
};

} // namespace iselfuzz
