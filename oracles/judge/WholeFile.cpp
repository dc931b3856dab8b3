#include "oracles/judge/WholeFile.h"

namespace iselfuzz {

Error WholeFile::confirm(Judgement &Seen, Selector Which, unsigned OptLevel) {
  if (!Seen.failure())
    return Error::success();
  auto Excuse = [&](StringRef Why) {
    Seen =
        notJudged(Obstacle::Unconfirmed, Why + " (" + nameOf(Seen.verdict()) +
                                             ": " + Seen.reason() + ")");
    return Error::success();
  };
  if (Text.Kind == CaseKind::MIR && Which != Selector::GlobalISel)
    return Excuse("this selector cannot read MIR, and fails on the IR that "
                  "was lifted from it");
  std::pair Key(Which, OptLevel);
  if (!Fails.contains(Key)) {
    // Assembly is what llc writes unless told otherwise. Huge fills, which
    // tests of long branches have, take gigabytes only in an object.
    auto Compiled =
        Compile.compile(Text, {.Target = Target,
                               .OptLevel = OptLevel,
                               .Which = Which,
                               .Assembly = Seen.verdict() == Verdict::Hang});
    if (!Compiled)
      return Compiled.takeError();
    Fails[Key] = Compiled->Failure.has_value();
  }
  return Fails[Key] ? Error::success()
                    : Excuse("the file compiles, but this function fails to "
                             "when it is taken out alone");
}

} // namespace iselfuzz
