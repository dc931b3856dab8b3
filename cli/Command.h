// What a subcommand is. Each file of this folder defines one.

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/CommandLine.h"

namespace iselfuzz {

enum class ExitStatus {
  NothingFound = 0,
  Found = 1,
  BadInput = 2,
  NothingJudged = 3,
};

inline ExitStatus exitStatus(bool Found, bool Judged = true) {
  if (Found)
    return ExitStatus::Found;
  return Judged ? ExitStatus::NothingFound : ExitStatus::NothingJudged;
}

/// Define one as a static object, before its flags. An error from the handler
/// is printed, and the exit status is BadInput.
class Command : public cl::SubCommand {
public:
  using Handler = Expected<ExitStatus> (*)();
  Command(StringRef Name, StringRef Description, Handler Run);

  const Handler Run;
};

/// The category of our options. LLVM's own are hidden from --help.
cl::OptionCategory &optionCategory();

template <typename Option> struct OptionOf : Option {
  explicit OptionOf(Command &Owner, const auto &...Modifiers)
      : Option(Modifiers..., cl::sub(Owner), cl::cat(optionCategory())) {}
};
template <typename T> using ValueOption = OptionOf<cl::opt<T>>;
template <typename T> using ListOption = OptionOf<cl::list<T>>;

/// --jobs. Define one as a static object after its Command.
class JobsFlag {
public:
  explicit JobsFlag(Command &Owner);

  /// One per core, unless it was given.
  Expected<unsigned> count() const;

private:
  ValueOption<unsigned> Count;
};

/// Prints "iselfuzz: error: ..." to standard error.
void printError(Error Failure);
/// Likewise "iselfuzz: warning: ...", as one line.
void printWarning(const Twine &Text);
/// Warns that an input is left out because of \p Damage.
void printSkipped(Error Damage);

} // namespace iselfuzz
