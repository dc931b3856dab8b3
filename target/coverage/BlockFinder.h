// Finds the basic blocks in the machine code of a function.

#pragma once

#include "support/LLVM.h"

#include <memory>
#include <vector>

namespace llvm {
class Triple;
} // namespace llvm

namespace iselfuzz {

struct DecodedFunction {
  /// Where each basic block starts, in order.
  std::vector<uint64_t> Blocks;
  /// Where each call of the function that was asked about returns to.
  std::vector<uint64_t> Returns;
};

class BlockFinder {
public:
  /// The disassembler of \p Machine must be registered.
  static Expected<BlockFinder> create(const Triple &Machine);
  BlockFinder(BlockFinder &&) noexcept;
  ~BlockFinder();

  /// Finds nothing unless all of \p Code is instructions and each branch within
  /// it leads to the start of one. So no block starts in data or in mid
  /// instruction, and none starts with a trap either.
  DecodedFunction decode(ArrayRef<uint8_t> Code, uint64_t Address,
                         uint64_t Callee = 0) const;

private:
  struct Tools;
  explicit BlockFinder(std::unique_ptr<Tools> MC);

  std::unique_ptr<Tools> MC;
};

} // namespace iselfuzz
