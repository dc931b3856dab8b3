#include "triage/signature/FailingCase.h"

#include "support/compat/JSON.h"
#include "target/compile/CaseNote.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

std::vector<std::string> FailingCase::llcCommand(StringRef File) const {
  std::vector<std::string> Command{"llc"};
  append_range(Command, llcFlags(Case, options()));
  if (Seen.Result == Verdict::Verifier)
    Command.emplace_back("-verify-machineinstrs");
  bool LooksLikeOption = File.starts_with("-") && File != "-";
  Command.insert(Command.end(),
                 {(LooksLikeOption ? "./" : "") + File.str(), "-o", "-"});
  return Command;
}

std::string FailingCase::fileText() const {
  std::optional<StringRef> Input;
  if (Seen.Difference)
    Input = Seen.Difference->Input;
  return withNote(Case, Target, Function, Input);
}

Expected<Judgement> FailingCase::retry(Judge &Oracle, CompileMode Mode,
                                       unsigned Inputs) const {
  InputPlan Plan{.Count = Inputs, .Strict = false};
  if (Seen.Difference)
    Plan.Given = Seen.Difference->Input;
  auto Tested = Oracle.prepare(Case, Function, Target, Plan);
  if (!Tested)
    return Tested.takeError();
  return Oracle.judge(**Tested, Which, OptLevel, Mode);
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
  json::Object Fields{{"verdict", verdictName(Seen.Result)},
                      {"executed", Seen.Executed}};
  auto Add = [&](StringLiteral Key, const std::string &Text) {
    if (!Text.empty())
      Fields[Key] = json::isUTF8(Text) ? Text : json::fixUTF8(Text);
  };
  Add("reason", Seen.Reason);
  if (Seen.Dropped)
    Fields["dropped"] = Seen.Dropped;
  if (Seen.Blocks) {
    Fields["blocks"] = Seen.Blocks;
    Fields["unreached_blocks"] = Seen.UnreachedBlocks;
  }
  Add("shape", Seen.Shape);
  Add("pass", Seen.Failure ? Seen.Failure->Pass : Seen.Pass);
  Add("culprit", Seen.Failure ? Seen.Failure->Subject : Seen.Culprit);
  Add("core", Seen.Core);
  if (Seen.OnAnyTarget)
    Fields["any_target"] = true;
  if (Seen.OnAnySelector)
    Fields["any_selector"] = true;
  if (Seen.InFallback)
    Fields["in_fallback"] = true;
  Add("unknown_opcode", Seen.UnknownOpcode);
  if (Seen.Difference) {
    Fields["args"] = "";
    Add("args", Seen.Difference->Input);
    Add("expected", Seen.Difference->Expected);
    Add("actual", Seen.Difference->Actual);
  }
  if (Seen.Failure) {
    Add("explanation", Seen.Failure->Explanation);
    if (!Seen.Failure->Frames.empty())
      Fields["frames"] = Seen.Failure->Frames;
  }
  return Fields;
}

json::Value toJSON(const FailingCase &Failing) {
  json::Object Fields = describeJudgement(Failing.Seen);
  Fields["format"] = Failing.Case.extension().drop_front();
  Fields["function"] = Failing.Function;
  Fields["target"] = Failing.Target;
  Fields["selector"] = selectorName(Failing.Which);
  Fields["opt"] = "O" + std::to_string(Failing.OptLevel);
  return Fields;
}

static bool readJudgement(json::ObjectMapper &Fields, Judgement &Seen) {
  if (!Fields.mapOptional("reason", Seen.Reason) ||
      !Fields.mapOptional("shape", Seen.Shape) ||
      !Fields.mapOptional("executed", Seen.Executed) ||
      !Fields.mapOptional("unknown_opcode", Seen.UnknownOpcode))
    return false;
  if (Seen.Result == Verdict::Miscompile) {
    Mismatch &Difference = Seen.Difference.emplace();
    return Fields.map("args", Difference.Input) &&
           Fields.map("expected", Difference.Expected) &&
           Fields.map("actual", Difference.Actual) &&
           Fields.mapOptional("pass", Seen.Pass) &&
           Fields.mapOptional("culprit", Seen.Culprit) &&
           Fields.mapOptional("core", Seen.Core) &&
           Fields.mapOptional("any_target", Seen.OnAnyTarget) &&
           Fields.mapOptional("any_selector", Seen.OnAnySelector);
  }
  using Kind = CompileFailure::Kind;
  CompileFailure &Failure = Seen.Failure.emplace();
  Failure.Message = Seen.Reason;
  Failure.What = Seen.Result == Verdict::Crash      ? Kind::Crash
                 : Seen.Result == Verdict::Hang     ? Kind::Hang
                 : Seen.Result == Verdict::Verifier ? Kind::Verifier
                                                    : Kind::Selection;
  return Fields.mapOptional("pass", Failure.Pass) &&
         Fields.mapOptional("culprit", Failure.Subject) &&
         Fields.mapOptional("explanation", Failure.Explanation) &&
         Fields.mapOptional("frames", Failure.Frames);
}

bool fromJSON(const json::Value &Stored, FailingCase &Failing,
              json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  std::string Format, Which, Opt, Result;
  if (!Fields || !Fields.map("format", Format) ||
      !Fields.map("function", Failing.Function) ||
      !Fields.map("target", Failing.Target) || !Fields.map("selector", Which) ||
      !Fields.map("opt", Opt) || !Fields.map("verdict", Result))
    return false;
  std::optional<Selector> KnownSelector = selectorNamed(Which);
  std::optional<Verdict> KnownVerdict = verdictNamed(Result);
  if (!KnownSelector || !KnownVerdict || !isFinding(*KnownVerdict) ||
      (Format != "ll" && Format != "mir") ||
      !is_contained<StringRef>({"O0", "O1", "O2", "O3"}, Opt)) {
    Where.report("unknown selector, verdict, format or level");
    return false;
  }
  Failing.Case.Kind = Format == "ll" ? CaseKind::IR : CaseKind::MIR;
  Failing.Which = *KnownSelector;
  Failing.OptLevel = Opt[1] - '0';
  Failing.Seen.Result = *KnownVerdict;
  return readJudgement(Fields, Failing.Seen);
}

} // namespace iselfuzz
