// One machine function as lines of text that can be edited. LLVM's parser calls
// target code and aborts on invalid MIR, so it only gets to see the results.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace iselfuzz {

/// A register that an instruction defines.
struct MIRResult {
  /// Such as "%3", or "$w0" with any flags before it.
  std::string Name;
  /// The bank or class, or "_". Empty for a physical register.
  std::string Class;
  /// Such as "<2 x s32>". Empty if the register has none.
  std::string TypeName;

  bool isVirtual() const { return StringRef(Name).starts_with("%"); }
};

struct MIRInstruction {
  SmallVector<MIRResult, 1> Results;
  /// Such as "nsw exact ".
  std::string Flags;
  std::string Opcode;
  /// A plain use of a virtual register is its name alone.
  std::vector<std::string> Operands;
  /// What follows "::".
  std::string Memory;

  static MIRInstruction parse(StringRef Line);

  bool isGeneric() const { return StringRef(Opcode).starts_with("G_"); }
  bool isPhi() const { return Opcode == "G_PHI" || Opcode == "PHI"; }
  bool isConstant() const { return StringRef(Opcode).ends_with("CONSTANT"); }
  bool isBranch() const { return StringRef(Opcode).starts_with("G_BR"); }
  /// Whether it is a branch that is always taken.
  bool isBarrier() const { return isBranch() && Opcode != "G_BRCOND"; }
  /// Going by its name: each target has opcodes of its own for that.
  bool isReturn() const;
  /// Whether it only moves bits, or makes a constant.
  bool isArtifact() const;
  /// Whether it is needless once its results are unused.
  bool isPure() const;
};

struct MIRBlock {
  /// Such as "bb.1.loop (align 4):".
  std::string Label;
  /// What follows those two keys.
  std::string LiveIns, Successors;
  std::vector<MIRInstruction> Instructions;

  /// Such as "%bb.1".
  std::string name() const { return blockNamedBy("%" + Label); }
  /// The "%bb.1" of "%bb.1.loop", or "" if \p Operand names no block.
  static std::string blockNamedBy(StringRef Operand);
};

class MIRText {
public:
  /// Nothing unless \p Text has exactly one body, without bundles.
  static std::optional<MIRText> parse(StringRef Text);
  /// Numbers the registers in order, so that equal functions print alike.
  std::string print() const;

  /// Their names. The one that \p Block may fall through to comes last.
  std::vector<std::string> successorsOf(const MIRBlock &Block) const;

  /// Valid until an instruction is added or erased.
  std::vector<MIRInstruction *> instructions();
  MIRInstruction *definitionOf(StringRef Name);
  /// Empty if \p Name is no virtual register with a type.
  std::string typeOf(StringRef Name);
  bool isUsed(StringRef Name) const;
  void replaceUses(const std::string &Old, const std::string &New);
  void eraseIf(function_ref<bool(const MIRInstruction &)> IsDoomed);
  /// Erases the pure instructions whose results nothing uses.
  void sweep();

  /// Drops a key of the function, with all that it holds.
  void dropKey(StringRef Key);

  /// The comments at the top, and the IR module without its indentation.
  std::string Comments, IR;
  /// The function's keys but for its body.
  std::string Keys;
  std::vector<MIRBlock> Blocks;
};

/// What the name of a register that is yet to be numbered starts with.
inline constexpr StringLiteral TemporaryPrefix = "%_t";

/// Such as i24 for "s24". Null if IR has no such type.
Type *typeNamed(StringRef Name, LLVMContext &Context);

/// The operand of a G_CONSTANT.
std::string constantText(const APInt &Number);

} // namespace iselfuzz
