#include "oracles/judge/WholeFile.h"

namespace iselfuzz {

Error WholeFile::confirm(Judgement &Seen, Selector Which, unsigned OptLevel) {
  if (!Seen.Failure)
    return Error::success();
  auto Excuse = [&](StringRef Why) {
    Seen = {.Result = Verdict::Inconclusive,
            .Reason = (Why + " (" + verdictName(Seen.Result) + ": " +
                       Seen.Reason + ")")
                          .str()};
    return Error::success();
  };
  if (Text.Kind == CaseKind::MIR && Which != Selector::GlobalISel)
    return Excuse("this selector cannot read MIR, and fails on the IR that "
                  "was lifted from it");
  std::pair Key(Which, OptLevel);
  if (!Fails.contains(Key)) {
    auto Compiled = Compile.compile(Text, {Target, OptLevel, Which});
    if (!Compiled)
      return Compiled.takeError();
    Fails[Key] = Compiled->Failure.has_value();
  }
  return Fails[Key] ? Error::success()
                    : Excuse("the file compiles, but this function fails to "
                             "when it is taken out alone");
}

} // namespace iselfuzz
