#include "triage/signature/FailingCase.h"

#include "target/compile/CaseNote.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

std::string BaselineResult::describe() const {
  static constexpr StringLiteral Deeds[] = {
      "is wrong too",       "crashes",          "hangs",
      "fails the verifier", "fails to select",  "gives the right result",
      "compiles it",        "cannot compile it"};
  return "LLVM " + LLVMVersion + " " + Deeds[to_underlying(Result)].str() +
         (Note.empty() ? "" : "; " + Note);
}

void mapFields(JSONFields &Fields, BaselineResult &Before) {
  Fields.required("verdict", Before.Result);
  Fields.required("regression", Before.IsRegression);
  Fields.sparse("note", Before.Note);
  Fields.required("llvm_version", Before.LLVMVersion);
  Fields.required("time", Before.Time);
}

std::vector<std::string> FailingCase::llcCommand(StringRef File) const {
  std::vector<std::string> Command{"llc"};
  append_range(Command, llcFlags(Case, options()));
  if (Seen.verdict() == Verdict::Verifier)
    Command.emplace_back("-verify-machineinstrs");
  bool LooksLikeOption = File.starts_with("-") && File != "-";
  Command.insert(Command.end(),
                 {(LooksLikeOption ? "./" : "") + File.str(), "-o", "-"});
  return Command;
}

std::string FailingCase::fileText() const {
  std::optional<StringRef> Input;
  if (Seen.miscompile())
    Input = Seen.miscompile()->Input;
  return withNote(Case, Target, Function, Input);
}

Expected<Judgement> FailingCase::retry(Judge &TheJudge, CompileMode Mode,
                                       unsigned Inputs) const {
  InputPlan Plan{.Count = Inputs, .Strict = false};
  if (Seen.miscompile())
    Plan.Given = Seen.miscompile()->Input;
  auto Tested = TheJudge.prepare(Case, Function, Target, Plan);
  if (!Tested)
    return Tested.takeError();
  return TheJudge.judge(**Tested, Which, OptLevel, Mode);
}

void FailingCase::inquire(Judge &TheJudge) {
  if (!Seen.miscompile() || !TheJudge.Compile.Tools.isLinked())
    return;
  auto Tested = expectedToOptional(TheJudge.prepare(
      Case, Function, Target, {.Count = 0, .Given = Seen.miscompile()->Input}));
  if (!Tested)
    return;
  // Judged again, it has the symptom and the count that go with this one input.
  auto Alone = expectedToOptional(
      TheJudge.judge(**Tested, Which, OptLevel, CompileMode::Quick));
  if (!Alone || !Alone->miscompile())
    return;
  TheJudge.inquire(**Tested, Which, OptLevel, *Alone);
  Seen.miscompile()->Blamed = Alone->blame();
  Seen.miscompile()->Effect = Alone->miscompile()->Effect;
  Seen.Topic = Alone->Topic;
  Seen.UnknownOpcode = Alone->UnknownOpcode;
}

FailingCase recordJudgement(const Subject &Tested, StringRef Function,
                            Selector Which, unsigned OptLevel, Judgement Seen) {
  return {expectedToOptional(Tested.caseFor(Which)).value_or(Tested.Case),
          Function.str(),
          Tested.Target,
          Seen.InFallback ? Selector::DAG : Which,
          OptLevel,
          std::move(Seen)};
}

unsigned countInstructions(const TestCase &Case) {
  unsigned Count = 0;
  bool InBody = false;
  for (StringRef Line : split(Case.Text, '\n')) {
    StringRef Text = Line.trim();
    if (Case.Kind == CaseKind::MIR) {
      // Fetching an argument from the stack counts no more than a copy does.
      Count += (Text.starts_with("G_") || Text.contains(" = G_")) &&
               !Text.contains("%fixed-stack");
    } else if (Line.starts_with("define") || Line.starts_with("}")) {
      InBody = Line[0] == 'd';
    } else {
      Text = Text.split(';').first.rtrim();
      Count += InBody && !Text.empty() && !Text.ends_with(":") &&
               !Text.starts_with("ret ") && !Text.starts_with("]") &&
               !(Text[0] == 'i' && Text.contains(", label"));
    }
  }
  return Count;
}

json::Object describeJudgement(const Judgement &Seen) {
  json::Object Fields{{"verdict", nameOf(Seen.verdict())},
                      {"executed", Seen.Executed}};
  auto Add = [&](StringLiteral Key, const std::string &Text) {
    if (!Text.empty())
      Fields[Key] = json::isUTF8(Text) ? Text : json::fixUTF8(Text);
  };
  Add("reason", Seen.reason());
  if (Seen.Dropped)
    Fields["dropped"] = Seen.Dropped;
  if (const Agreement *Agreed = Seen.agreement()) {
    Fields["blocks"] = Agreed->Blocks;
    Fields["unreached_blocks"] = Agreed->UnreachedBlocks;
  }
  Add("shape", Seen.Shape);
  Add("topic", Seen.Topic);
  Add("pass", Seen.blame().Pass);
  Add("culprit", Seen.culprit());
  Add("core", join(Seen.blame().Core, " "));
  if (Seen.blame().OnAnyTarget)
    Fields["any_target"] = true;
  if (Seen.blame().OnAnySelector)
    Fields["any_selector"] = true;
  if (Seen.InFallback)
    Fields["in_fallback"] = true;
  Add("unknown_opcode", Seen.UnknownOpcode);
  if (Seen.miscompile()) {
    Fields["args"] = "";
    Add("args", Seen.miscompile()->Input);
    Add("expected", Seen.miscompile()->Expected);
    Add("actual", Seen.miscompile()->Actual);
    Add("effect", Seen.miscompile()->Effect);
    Add("garbage", Seen.miscompile()->Garbage);
    if (Seen.restsOnOpenBits())
      Fields["open_bits"] = true;
    const Blame &Blamed = Seen.blame();
    if (Blamed.Basis != Grounds::None)
      Fields["blamed_by"] = nameOf(Blamed.Basis);
    Add("llvm_function", Blamed.Maker);
    Add("before", Blamed.Before);
    Add("after", Blamed.After);
    Add("workaround", Blamed.Workaround);
  }
  if (Seen.failure())
    Add("explanation", Seen.failure()->Explanation);
  if (!Seen.blame().Frames.empty())
    Fields["frames"] = Seen.blame().Frames;
  return Fields;
}

void describeBaseline(const FailingCase &Failing, json::Object &Fields) {
  if (!Failing.Before)
    return;
  Fields["regression"] = Failing.isRegression();
  Fields["baseline"] = *Failing.Before;
}

json::Value toJSON(const FailingCase &Failing) {
  json::Object Fields = describeJudgement(Failing.Seen);
  Fields["format"] = Failing.Case.Kind;
  Fields["function"] = Failing.Function;
  Fields["target"] = Failing.Target;
  Fields["selector"] = nameOf(Failing.Which);
  Fields["opt"] = "O" + std::to_string(Failing.OptLevel);
  describeBaseline(Failing, Fields);
  return Fields;
}

static bool readJudgement(json::ObjectMapper &Fields, Verdict Result,
                          Judgement &Seen) {
  std::string Reason, Culprit, Core;
  if (!Fields.mapOptional("shape", Seen.Shape) ||
      !Fields.mapOptional("topic", Seen.Topic) ||
      !Fields.mapOptional("executed", Seen.Executed) ||
      !Fields.mapOptional("unknown_opcode", Seen.UnknownOpcode) ||
      !Fields.mapOptional("reason", Reason) ||
      !Fields.mapOptional("culprit", Culprit) ||
      !Fields.mapOptional("core", Core))
    return false;
  if (Result == Verdict::Miscompile) {
    auto &Wrong = Seen.Outcome.emplace<Miscompile>();
    Wrong.Blamed.IsConvention = Culprit == ConventionCulprit;
    Wrong.Blamed.Steps = parseSteps(
        Wrong.Blamed.IsConvention ? ""
                                  : StringRef(Culprit).split(" in ").first);
    if (!Core.empty())
      for (StringRef Opcode : split(Core, ' '))
        Wrong.Blamed.Core.push_back(Opcode.str());
    return Fields.map("args", Wrong.Input) &&
           Fields.map("expected", Wrong.Expected) &&
           Fields.map("actual", Wrong.Actual) &&
           Fields.mapOptional("effect", Wrong.Effect) &&
           Fields.mapOptional("garbage", Wrong.Garbage) &&
           Fields.mapOptional("open_bits", Wrong.RestsOnOpenBits) &&
           Fields.mapOptional("blamed_by", Wrong.Blamed.Basis) &&
           Fields.mapOptional("llvm_function", Wrong.Blamed.Maker) &&
           Fields.mapOptional("before", Wrong.Blamed.Before) &&
           Fields.mapOptional("after", Wrong.Blamed.After) &&
           Fields.mapOptional("workaround", Wrong.Blamed.Workaround) &&
           Fields.mapOptional("pass", Wrong.Blamed.Pass) &&
           Fields.mapOptional("any_target", Wrong.Blamed.OnAnyTarget) &&
           Fields.mapOptional("any_selector", Wrong.Blamed.OnAnySelector);
  }
  using Kind = CompileFailure::Kind;
  auto &Failure = Seen.Outcome.emplace<CompileFailure>(
      restoreFailure(Result == Verdict::Crash      ? Kind::Crash
                     : Result == Verdict::Hang     ? Kind::Hang
                     : Result == Verdict::Verifier ? Kind::Verifier
                                                   : Kind::Selection,
                     Reason, Culprit));
  return Fields.mapOptional("pass", Failure.Blamed.Pass) &&
         Fields.mapOptional("explanation", Failure.Explanation) &&
         Fields.mapOptional("frames", Failure.Blamed.Frames);
}

bool fromJSON(const json::Value &Stored, FailingCase &Failing,
              json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  std::string Opt;
  Verdict Result = Verdict::Inconclusive;
  if (!Fields || !Fields.map("format", Failing.Case.Kind) ||
      !Fields.map("function", Failing.Function) ||
      !Fields.map("target", Failing.Target) ||
      !Fields.map("selector", Failing.Which) || !Fields.map("opt", Opt) ||
      !Fields.map("verdict", Result) || !Fields.map("baseline", Failing.Before))
    return false;
  if (!isFinding(Result) ||
      !is_contained<StringRef>({"O0", "O1", "O2", "O3"}, Opt)) {
    Where.report("unknown verdict or level");
    return false;
  }
  Failing.OptLevel = Opt[1] - '0';
  return readJudgement(Fields, Result, Failing.Seen);
}

} // namespace iselfuzz
