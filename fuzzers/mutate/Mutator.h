// Makes new cases out of old ones, and cases out of anybody's files. See
// docs/internals/mutators.md.
//
// All parsing and editing happens in the worker that is passed in, so any bytes
// at all may be given as a case. The same arguments give the same result.

#pragma once

#include "fuzzers/Generator.h"
#include "fuzzers/mutate/Theme.h"
#include "support/Process.h"

namespace iselfuzz {

class CaseFile;

struct MutationRequest {
  const TargetSpec &Target;
  /// No mutant's text is longer. A fresh program is longer only if many draws
  /// find none that fits, which takes a bound below about 1,000. A mutant that
  /// keeps a theme may always be a little longer than its parent.
  size_t MaxBytes = 16 << 10;
  /// The oldest LLVM that must be able to read what is added.
  unsigned LLVMVersion = ~0U;
  /// Each mutant holds one of these, live. A fresh program that takes its place
  /// is of the other kind if it must be.
  Focus Holds = {};
  /// Now and then one takes the place of a constant, if a theme is kept.
  std::vector<int64_t> Constants = {};
};

/// The recipe for one mutant.
struct Mutation {
  /// May have been made for another target. MIR seldom survives that.
  const TestCase *Parent = nullptr;
  uint64_t Seed = 0;
  /// If set, a part of it is spliced into the parent. One that is invalid or of
  /// the other kind is ignored.
  const TestCase *Donor = nullptr;
  /// If set, the mutant stays near its parent, and still computes something
  /// with each motif of this theme, or now and then with a sibling such as sext
  /// for zext. Give a descendant the theme of the test that it comes from.
  const Theme *Keeps = nullptr;
};

struct Mutant : Program {
  /// What was done to the parent, such as "opcode". Empty if the parent is no
  /// valid case, so that this is a fresh program of its kind. With a theme to
  /// keep, it is then the parent itself, as it is if no edit keeps the theme.
  std::vector<std::string> Edits;
};

/// One valid mutant for each of \p Recipes, in order. It is an error only if no
/// worker starts, or if the target has no generator of the parent's kind.
Expected<std::vector<Mutant>> mutateCases(ArrayRef<Mutation> Recipes,
                                          const MutationRequest &Request,
                                          Worker &Host);

Expected<Mutant> mutateCase(const Mutation &Recipe,
                            const MutationRequest &Request, Worker &Host);

/// A valid case that lacks a part of \p Parent and has a shorter text. Nothing
/// if \p Parent is invalid, or if this seed finds no part to drop.
std::optional<Program> shrinkCase(const TestCase &Parent, uint64_t Seed,
                                  const TargetSpec &Target, Worker &Host);

/// \p Case made fit to be judged and mutated: for \p Target, with its function
/// called "f", and without the promises that the reference does not check. An
/// error says why it is no valid case.
Expected<Program> adoptCase(const TestCase &Case, const TargetSpec &Target,
                            Worker &Host);

/// \p Bytes as a case of the kind that they look like. It need not be valid.
TestCase caseFromBytes(StringRef Bytes);

/// Adopts each function of each .ll, .bc and .mir file under \p Folder, once,
/// in the order of their paths. MIR that names another architecture is passed
/// over. A file that yields no case goes to \p Warn, with its name and the
/// cause, and so do those that are left at \p Deadline. It is an error only if
/// \p Folder cannot be read.
Expected<std::vector<Program>>
loadCases(StringRef Folder, const TargetSpec &Target, Worker &Host,
          function_ref<void(Error)> Warn,
          Clock::time_point Deadline = Clock::time_point::max());

/// A function of a test, ready to be a parent.
struct ThemedCase {
  /// What the function is called in its file.
  std::string Name;
  TestCase Case;
  /// With the function's own CPU and features, if those count.
  TargetSpec Target;
  Theme About;
};

/// Adopts each function of \p File that can be, in order. All of them together
/// tell what is characteristic of each. For \p OwnProcessor, see
/// CaseFile::functions. MIR that names another architecture gives none. If no
/// function can be adopted, the error names the file and the cause.
Expected<std::vector<ThemedCase>> loadThemedCases(const CaseFile &File,
                                                  const TargetSpec &Target,
                                                  bool OwnProcessor,
                                                  Worker &Host);

/// The folder of the seeds that come with the program, for loadCases.
std::string seedFolder();

} // namespace iselfuzz
