// The entries that `iselfuzz known` writes.

#include "support/Random.h"
#include "tests/unit/TestSupport.h"
#include "triage/store/KnownFailures.h"

namespace iselfuzz {
namespace {

Signature randomSignature(Random &Rng) {
  std::string Text = Rng.pick({"crash x86_64 dag: ", "miscompile any dag: "});
  for (uint64_t Left = Rng.below(4); Left > 0; --Left)
    Text += Rng.pick({"a", "*", " ", "\\", "#", ":", "\n", "é"});
  Text += Rng.pick({"", " [a]", " [a] {a}", " [a] {b}", " [*] {*}", " {a}"});
  // As it is once it has been stored.
  return Signature::parse(Signature::parse(Text).value().str()).value();
}

TEST(KnownEntry, MatchesItsFindingAndNoLaterOne) {
  Random Rng(1);
  for (int Round = 0; Round < 5000; ++Round) {
    const Finding Today[] = {{.Id = "a", .Name = randomSignature(Rng)},
                             {.Id = "b", .Name = randomSignature(Rng)}};
    std::string Text = Rng.pick({"", "# a", "format: 1", "\nformat: 1\n"});
    Text += KnownFailures::preambleAfter(Text);
    Text += KnownFailures::entryFor(Today[0].Name, "two\nlines");
    KnownFailures Known = must(KnownFailures::parse(Text, "known"));
    ASSERT_NE(Known.match(Today[0], OldestFindings(Today)), nullptr) << Text;
    ASSERT_EQ(Known.match(Today[1], OldestFindings(Today)) != nullptr,
              Today[1].Name == Today[0].Name)
        << Text << Today[1].Name.str();
  }
}

} // namespace
} // namespace iselfuzz
