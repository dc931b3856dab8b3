// The comments at the head of a stored case that tell `check` how it fails:
//
//   ; iselfuzz-check: --target=riscv64 -mtriple=riscv64-linux -mattr=+m
//   ; iselfuzz-check: --function=f "--args=i32 5"

#pragma once

#include "target/TestCase.h"
#include "target/profile/TargetChoice.h"

namespace iselfuzz {

struct CaseNote {
  /// The name of the target's profile. It is never taken for a path, since a
  /// profile may name commands to run.
  std::string Profile;
  /// Without a triple if the case has no note.
  TargetOverrides Flags;
  std::string Function;
  /// The input on which Function fails, in the form of --args.
  std::optional<std::string> Input;

  static Expected<CaseNote> read(StringRef Text);
};

/// The text of \p Case under a new note, in place of any that it has.
std::string withNote(const TestCase &Case, const TargetSpec &Target,
                     StringRef Function, std::optional<StringRef> Input);

/// \p Text without the note at its head.
StringRef withoutNote(StringRef Text);

} // namespace iselfuzz
