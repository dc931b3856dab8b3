// The ways in which a lit test's RUN lines compile it with llc.
//
// A test may come from anybody. No command of it is ever run, and no option of
// it that may name a file reaches a compiler.

#pragma once

#include "target/compile/Compiler.h"
#include "target/profile/TargetChoice.h"

namespace iselfuzz {

/// The failures to compile that a RUN line would not mind.
struct Tolerance {
  /// GlobalISel may fall back, or the line runs only some passes.
  bool Selection = false;
  /// The line switches the machine verifier off.
  bool Verifier = false;

  /// Why \p Failure is no finding, or "" if it is one.
  StringRef excuseFor(const CompileFailure &Failure) const;
};

struct Configuration {
  TargetSpec Target;
  unsigned OptLevel = 2;
  Selector Which = Selector::DAG;
  /// The first RUN line that has it, from 1.
  unsigned Line = 0;
  Tolerance Tolerates = {};
  /// What llc reads, if sed edits the file on its way there. The file itself
  /// then need not be valid.
  std::optional<std::string> Text = {};
};

/// What the user asks for, which goes before what a line says.
struct RunLineOverrides {
  /// Features and other options are added after a line's, and so win a
  /// conflict. The rest replaces the line's.
  TargetOverrides Target = {};
  /// If not empty, each line is taken with each of these.
  std::vector<unsigned> Levels = {};
  std::vector<Selector> Selectors = {};
};

/// Each distinct configuration in the RUN lines of \p Text, which is that of
/// the file \p Path and names \p FileTriple, if any. \p Tools takes the options
/// of them all. \p PassOver gets each line whose llc is of no use, and why.
///
/// An error is about the machine, never about the file.
Expected<std::vector<Configuration>>
readRunLines(StringRef Path, StringRef Text, StringRef FileTriple,
             const RunLineOverrides &Given, const Toolchain &Tools,
             Worker &Host,
             function_ref<void(unsigned Line, StringRef Why)> PassOver);

} // namespace iselfuzz
