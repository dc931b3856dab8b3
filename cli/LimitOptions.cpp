#include "cli/LimitOptions.h"

#include "target/profile/ProgramFilter.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace iselfuzz {

using WordsOption = ListOption<std::string>;

LimitFlags::LimitFlags(Command &Owner)
    : Focused(Owner, "focus", cl::CommaSeparated, cl::value_desc("word,..."),
              cl::desc("Put one of these types or operations in each program")),
      Only(Owner, "only", cl::CommaSeparated, cl::value_desc("word,..."),
           cl::desc("Keep to these types or operations, as a profile's only")),
      LeaveOut(Owner, "leave-out", cl::CommaSeparated,
               cl::value_desc("word,..."),
               cl::desc("Leave these out, as a profile's leave-out")) {}

/// In order, each once, and without the spaces that may follow a comma.
static std::vector<std::string> wordsIn(const WordsOption &Option) {
  std::set<std::string> Words;
  for (StringRef Word : Option)
    Words.insert(Word.trim().str());
  return {Words.begin(), Words.end()};
}

std::vector<std::string> LimitFlags::focus() const { return wordsIn(Focused); }

std::string LimitFlags::key() const {
  std::string Key;
  for (const WordsOption &Option :
       {std::cref(Focused), std::cref(Only), std::cref(LeaveOut)})
    if (!Option.empty())
      Key += (" " + Option.ArgStr + "=" + join(wordsIn(Option), ",")).str();
  return Key;
}

static Error complain(const WordsOption &Option, const Twine &Why) {
  return createStringError("--" + Option.ArgStr + ": " + Why);
}

Error LimitFlags::checkWords() const {
  for (const WordsOption &Option :
       {std::cref(Focused), std::cref(Only), std::cref(LeaveOut)})
    for (const std::string &Word : wordsIn(Option)) {
      if (Word.empty())
        return complain(Option, "a word is empty");
      if (Error Failure =
              ProgramFilter::checkWord(Word, Option.ArgStr != LeaveOut.ArgStr))
        return complain(Option, toString(std::move(Failure)));
      if (Option.ArgStr != LeaveOut.ArgStr &&
          is_contained(wordsIn(LeaveOut), Word))
        return complain(Option, "'" + Word + "' is in --leave-out too");
    }
  return Error::success();
}

/// A profile says what its backend can take, so the option can only narrow
/// that: its types take the place of the profile's, and likewise operations.
static Error narrow(TargetSpec &Target, ArrayRef<std::string> Words) {
  const std::vector<std::string> Listed = Target.Limits.Only;
  for (const std::string &Word : Words) {
    auto IsAlike = [&](StringRef Other) {
      return vocabulary::namesType(Other) == vocabulary::namesType(Word);
    };
    if (vocabulary::namesGroup(Word) && any_of(Listed, IsAlike) &&
        !is_contained(Listed, Word))
      return createStringError("--only: '" + Word +
                               "' is a group that the profile of " +
                               Target.Name + " does not list in its only");
    erase_if(Target.Limits.Only, IsAlike);
  }
  append_range(Target.Limits.Only, Words);
  return Error::success();
}

/// Fails if no target has room for a word of \p Option.
static Error checkRoom(const WordsOption &Option,
                       ArrayRef<std::vector<TargetSpec>> Targets,
                       StringRef Culprits) {
  for (const std::string &Word : wordsIn(Option))
    if (none_of(Targets, [&](const std::vector<TargetSpec> &Sets) {
          return ProgramFilter(Sets.front().Limits).mayHold(Word);
        }))
      return complain(Option, "'" + Word + "' is ruled out by " + Culprits);
  return Error::success();
}

Error LimitFlags::applyTo(
    MutableArrayRef<std::vector<TargetSpec>> Targets) const {
  if (Error Failure = checkWords())
    return Failure;
  for (const std::vector<TargetSpec> &Sets : Targets)
    if (Error Failure =
            checkRoom(Only, Sets, "the profile of " + Sets.front().Name))
      return Failure;
  if (Error Failure = checkRoom(Focused, Targets, "the profile"))
    return Failure;
  for (std::vector<TargetSpec> &Sets : Targets)
    for (TargetSpec &Spec : Sets)
      append_range(Spec.Limits.LeaveOut, wordsIn(LeaveOut));
  for (const WordsOption &Option : {std::cref(Only), std::cref(Focused)})
    if (Error Failure = checkRoom(Option, Targets, "--leave-out"))
      return Failure;
  for (std::vector<TargetSpec> &Sets : Targets)
    for (TargetSpec &Spec : Sets)
      if (Error Failure = narrow(Spec, wordsIn(Only)))
        return Failure;
  return checkRoom(Focused, Targets, "--only");
}

} // namespace iselfuzz
