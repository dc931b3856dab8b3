// An IR case while it is edited, with its failing input kept in step.

#pragma once

#include "triage/signature/FailingCase.h"

#include "llvm/IR/ValueHandle.h"

namespace iselfuzz {

/// How a new input reaches its place. Not every type can be a parameter under
/// every selector.
enum class InputRoute { Parameter, Load, CastFromI64 };

class IRCase {
public:
  /// Null if \p Failing is no IR case. \p Failing must outlive the result.
  static std::unique_ptr<IRCase> parse(const FailingCase &Failing);

  /// \p Failing with the IR \p Text, unless that is invalid. A parameter keeps
  /// its argument if it has kept its name and type, and the others get zero.
  static std::optional<FailingCase> withText(const FailingCase &Failing,
                                             StringRef Text);
  /// Gives each parameter a name, so that withText can follow it.
  void nameParameters();

  /// Sweeps away what the edits left unused. Nothing if the IR is invalid.
  std::optional<FailingCase> finish();

  /// Those of all functions, as a list that edits do not disturb.
  std::vector<Instruction *> instructions() const;

  /// What \p I, of the entry function, first gives on the failing input. Zero
  /// where there is no such input, or the reference leaves bits open.
  RefValue valueOf(const Instruction &I) const;

  /// Whether \p I can give way to an input that comes by \p Way.
  bool canReplace(const Instruction &I, InputRoute Way) const;
  /// Replaces \p I by a new input, which has the value that \p I had.
  void replaceByInput(Instruction &I, InputRoute Way);

  Argument *addParameter(Type *Ty, const RefValue &Given);
  /// A new parameter that points to a buffer with \p Bytes.
  Argument *addBuffer(std::vector<uint8_t> Bytes);
  /// Rebuilds the entry function with this result, and with only \p Kept of its
  /// parameters, in the types that they have now. Leaves its returns alone.
  void changeSignature(Type *Result, ArrayRef<Value *> Kept);
  SmallVector<Value *> parameters() const;

  /// Makes the entry function return as soon as it has run \p Last: the value
  /// of \p Last, or nothing.
  void returnAfter(Instruction &Last, bool WithValue);
  /// Makes the entry function return zero of type \p Result, or void.
  void returnZero(Type *Result);

  LLVMContext Context;
  std::unique_ptr<Module> M;
  Function *Entry = nullptr;
  /// Only a miscompile has one.
  std::optional<CallInput> Input;
  /// If set, valueOf follows calls out of the module.
  LoneCallRunner *LoneCalls = nullptr;

  /// \p Ty at the input's vscale.
  Type *fixed(Type *Ty) const {
    return atVScale(Ty, Input && Input->VScale ? Input->VScale : 1);
  }

private:
  explicit IRCase(const FailingCase &Source) : Source(Source) {}
  RefValue zeroOf(Type *Ty) const;

  const FailingCase &Source;
  /// What was unused from the start may be what fails, so finish() spares it.
  std::vector<WeakVH> Spared;
};

} // namespace iselfuzz
