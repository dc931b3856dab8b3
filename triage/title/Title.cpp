#include "triage/title/Title.h"

#include "oracles/core/Effect.h"
#include "oracles/judge/Shape.h"
#include "support/Escape.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

static std::string markdownWords(StringRef Text) {
  static const Regex Harmless(
      "^([-A-Za-z0-9 .,:+'\"]|[A-Za-z0-9]_[A-Za-z0-9]|<[0-9]+ x [a-z0-9]+>)*$");
  return Harmless.match(Text) ? Text.str() : markdownCode(Text);
}

std::string Title::markdown() const { return Tags + " " + markdownWords(Text); }

/// A finding of an earlier release has only a shape.
static std::string topicOf(const Judgement &Seen) {
  if (!Seen.Topic.empty() || Seen.Shape.empty() || onlyMoves(Seen.Shape))
    return Seen.Topic;
  StringRef Shape = Seen.Shape;
  std::string Lead =
      Shape.consume_front("vector ") ? "vector code with " : "code with ";
  if (Shape == "single-lane")
    return "code with a vector of one lane";
  return Lead + join(split(Shape, ' '), ", ");
}

/// Likewise it has no effect, and only its actual result tells the symptom.
static StringRef effectOf(const Miscompile &Wrong) {
  if (!Wrong.Effect.empty())
    return Wrong.Effect;
  StringRef Actual = Wrong.Actual;
  if (Actual.starts_with("fault: "))
    return describeEffect(Symptom::Fault);
  if (Actual == "no return")
    return describeEffect(Symptom::NoReturn);
  if (Actual.starts_with("at ") || Actual.starts_with("buffer "))
    return describeEffect(Symptom::WrongMemory);
  return Wrong.Shows == Symptom::WrongResult ? "is miscompiled"
                                             : describeEffect(Wrong.Shows);
}

/// \p Lead and \p Text, or nothing if \p Text is empty.
static std::string part(StringRef Lead, StringRef Text) {
  return Text.empty() ? "" : (Lead + Text).str();
}

static std::string tellMiscompile(const Judgement &Seen) {
  std::string Topic = topicOf(Seen);
  if (Seen.blame().IsConvention)
    return "Calling convention differs from SelectionDAG's" +
           part(" in ", Topic);
  return (Topic.empty() ? "A function" : Topic) + " " +
         effectOf(*Seen.miscompile()).str();
}

static std::string tellCrash(const CompileFailure &Failure, StringRef Topic) {
  using Ending = CompileFailure::Ending;
  if (Failure.How == Ending::Assertion)
    return "Assertion fails" + part(" on ", Topic) + part(": ", Failure.Gist);
  std::string Text = "Crash" + part(" on ", Topic) + ": " + Failure.Message;
  if (Failure.How != Ending::Signal && Failure.How != Ending::Exit)
    return Text;
  // These come without a word, so the place has to tell them apart.
  ArrayRef<std::string> Frames = Failure.Blamed.Frames;
  Frames = Frames.drop_while(
      [](StringRef Frame) { return Frame.starts_with("std::"); });
  return Text + part(" in ", Frames.empty() ? Failure.Blamed.Pass : Frames[0]);
}

static std::string tellSelection(const CompileFailure &Failure,
                                 StringRef Topic) {
  StringRef Gist = Failure.Gist;
  Gist.consume_back(" instruction");
  std::string Text = Gist.take_front().upper() + Gist.substr(1).str();
  if (Failure.Blamed.Steps.empty())
    return Text + part(" for ", Topic);
  const BlamedStep &Step = Failure.Blamed.Steps[0];
  SmallVector<StringRef> Types;
  for (StringRef Type : Step.Types)
    if (!is_contained(Types, Type))
      Types.push_back(Type);
  return Text + " " + Step.Opcode + part(" of ", join(Types, ", "));
}

static std::string tellFailure(const Judgement &Seen) {
  const CompileFailure &Failure = *Seen.failure();
  std::string Topic = topicOf(Seen);
  const std::string &Pass = Failure.Blamed.Pass;
  switch (Seen.verdict()) {
  case Verdict::Hang:
    if (Failure.loops())
      return "The legalizer loops" + part(" on ", Topic) + ": " +
             Seen.culprit();
    return "Hang" + part(" on ", Topic) + ": " + Failure.Message +
           part(" in ", Pass);
  case Verdict::Verifier:
    return "Bad machine code" + part(" for ", Topic) + ": " + Failure.Message;
  case Verdict::SelectionFailure:
    return tellSelection(Failure, Topic);
  default:
    return tellCrash(Failure, Topic);
  }
}

Title titleOf(const FailingCase &Failing) {
  // With the tags, that is within GitHub's 256 characters.
  constexpr size_t MaxText = 180;
  std::string Backend = backendName(Failing.Target.TripleName).str();
  if (Backend.empty())
    Backend = Failing.Target.Name.substr(0, 32);
  std::ranges::replace_if(Backend, [](char C) { return !isAlnum(C); }, '-');
  std::string Tags = "[" + Backend + "]";
  if (Failing.Which != Selector::DAG)
    Tags += "[" + selectorTitle(Failing.Which).str() + "]";

  std::string Text = Failing.Seen.miscompile() ? tellMiscompile(Failing.Seen)
                                               : tellFailure(Failing.Seen);
  if (Text.size() > MaxText)
    Text = Text.substr(0, MaxText - 3) + "...";
  return {Tags, printableLine(Text)};
}

} // namespace iselfuzz
