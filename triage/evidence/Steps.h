// The text of a reproducer's driver.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// Writes the steps of templates/driver.s, or for a runner with a recipe those
/// of target/runner/entry/Steps.h.
class StepWriter {
public:
  explicit StepWriter(const TargetSpec &Target)
      : Target(Target), IsCxx(Target.Recipe) {}

  void map(uint64_t Address, uint64_t Size);
  void put(uint64_t Address, StringRef Label, ArrayRef<uint8_t> Bytes);
  /// Copies the pointer that the caller's module defines as \p Pointer.
  void putPointer(uint64_t Address, StringRef Pointer);
  void putGarbage(uint64_t Address, uint64_t Size);
  void invoke(StringRef Caller, uint64_t First, uint64_t Second,
              uint64_t Stack);
  void show(uint64_t Address, uint64_t Size);
  /// Shows what such a pointer points to.
  void showAt(StringRef Pointer, uint64_t Size);

  Expected<std::string> finish(bool HasThreadLocals);

private:
  void step(StringRef Name, const Twine &Operands);
  void declare(const Twine &Declaration);

  const TargetSpec &Target;
  const bool IsCxx;
  std::string Steps, Data;
};

} // namespace iselfuzz
