#include "fuzzers/campaign/Survey.h"

#include "fuzzers/campaign/Corpus.h"
#include "oracles/core/Subject.h"
#include "oracles/judge/CaseFile.h"
#include "support/Breakdown.h"
#include "support/Parallel.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/SelectorBlocks.h"
#include "target/profile/Backend.h"

#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

namespace {
/// Compiles one file in all the ways that a plan asks for.
class FileSurvey {
public:
  FileSurvey(const SurveyPlan &Plan, Worker &Host)
      : Plan(Plan), Host(Host), Compile(Toolchain::linked(), Host) {}

  Error run(StringRef Path);

  Coverage Reached;
  unsigned Compiles = 0, FailedCompiles = 0;

private:
  Error compileFile(const CaseFile &File, const CompileOptions &Options);
  /// Whether the compiler lived to tell what it reached.
  Expected<bool> compile(const TestCase &Case, const CompileOptions &Options);

  const SurveyPlan &Plan;
  Worker &Host;
  Compiler Compile;
};
} // namespace

Expected<bool> FileSurvey::compile(const TestCase &Case,
                                   const CompileOptions &Options) {
  Expected<CompileResult> Result = Compile.compile(Case, Options);
  if (!Result)
    return Result.takeError();
  ++Compiles;
  FailedCompiles += Result->Failure.has_value();
  retireBlocks(Result->Reached);
  addCoverage(Reached, Result->Reached);
  return !Result->Failure || !Result->Reached.empty();
}

Error FileSurvey::compileFile(const CaseFile &File,
                              const CompileOptions &Options) {
  if (!listsSelector(Options.Target, Options.Which))
    return Error::success();
  // All at once is quickest, but one function's crash must not hide the rest.
  if (File.Whole.Kind == CaseKind::IR) {
    Expected<TestCase> Whole = File.wholeIR(Options.Target, Host);
    if (!Whole)
      return Whole.takeError();
    Expected<bool> Lived = compile(*Whole, Options);
    if (!Lived || *Lived || StringRef(Whole->Text).count("define ") < 2)
      return Lived.takeError();
  }
  auto Functions = File.functions(Options.Target, /*OwnProcessor=*/false, Host);
  if (!Functions)
    return Functions.takeError();
  for (FunctionCase &Each : *Functions) {
    if (!Each.TooLarge.empty())
      return createStringError(File.Path + ": " + Each.TooLarge);
    if (Each.Case.Kind == CaseKind::MIR &&
        Options.Which != Selector::GlobalISel) {
      auto Tested = expectedToOptional(Subject::create(
          Each.Case, Each.Name, Options.Target, {}, Compile.Tools, Host));
      if (!Tested ||
          errorToBool((*Tested)->caseFor(Selector::DAG).moveInto(Each.Case)))
        continue;
    }
    if (Error Failure = compile(Each.Case, Options).takeError())
      return Failure;
  }
  return Error::success();
}

Error FileSurvey::run(StringRef Path) {
  Expected<CaseFile> File = CaseFile::read(Path, Host);
  if (!File)
    return File.takeError();
  ArrayRef<TargetSpec> Sets = Plan.FeatureSets;
  ArrayRef<unsigned> Levels = Plan.Levels;
  std::optional<CorpusSetting> Named = settingOfFile(Path, Sets);
  if (Named) {
    Sets = Sets[Named->Set];
    Levels = Named->OptLevel;
  }
  for (const TargetSpec &Spec : Sets)
    for (unsigned Level : Levels)
      for (Selector Which : Plan.Selectors)
        if (Error Failure = compileFile(*File, {.Target = Spec,
                                                .OptLevel = Level,
                                                .Which = Which,
                                                .Mode = CompileMode::Quick,
                                                .Probes = Probing::Blocks}))
          return Failure;
  return Error::success();
}

Expected<Survey> surveyFiles(ArrayRef<std::string> Files,
                             const SurveyPlan &Plan,
                             function_ref<void(Error)> Warn) {
  const TargetSpec &Target = Plan.FeatureSets.front();
  if (is_contained(Plan.Selectors, Selector::Fast))
    probeFastISelToo();
  if (Worker Host; Error Failure = checkBlockProbes(Target, Host))
    return createStringError("block coverage: " + toString(std::move(Failure)));
  reviveBlocks();
  Survey Found;
  auto SurveyFile = [&](const std::string &Path, Worker &Host) {
    FileSurvey One(Plan, Host);
    Error Failure = One.run(Path);
#pragma omp critical
    {
      if (childrenAbandoned()) {
        consumeError(std::move(Failure));
      } else if (Failure) {
        ++Found.Unreadable;
        Warn(std::move(Failure));
      }
      Found.Compiles += One.Compiles;
      Found.FailedCompiles += One.FailedCompiles;
      if (Found.Reached.add(Target.Name, One.Reached))
        Found.Contributors.push_back(Path);
    }
    return checkForBreakdown();
  };
  if (Error Broken = forEachInParallel<Worker>(Files, Plan.Jobs, SurveyFile))
    return Broken;
  return Found;
}

OpcodeUse opcodeUse(const ReachedSet &Found, const TargetSpec &Target) {
  Coverage Reached = Found.features(Target.Name, FeatureKind::Opcode);
  std::unique_ptr<TargetMachine> TM = createTargetMachine(Target);
  const MCInstrInfo &Opcodes = *TM->getMCInstrInfo();
  OpcodeUse Use;
  for (unsigned Opcode = 0; Opcode < Opcodes.getNumOpcodes(); ++Opcode)
    if (isTargetSpecificOpcode(Opcode) &&
        !Opcodes.get(Opcode).isPreISelOpcode())
      (binary_search(Reached, makeFeature(FeatureKind::Opcode, Opcode))
           ? Use.Selected
           : Use.NeverSelected)
          .push_back(Opcodes.getName(Opcode).str());
  return Use;
}

Expected<CodeUse> codeUse(const ReachedSet &Found, const TargetSpec &Target) {
  auto Parts = selectorBlocks(Target);
  if (!Parts)
    return Parts.takeError();
  Coverage Reached = Found.features(Target.Name, FeatureKind::Block);
  CodeUse Use;
  for (const SelectorBlocks *Part : *Parts) {
    Use.Blocks += Part->Table->Sites.size();
    Use.Functions += Part->Functions.size();
    for (const CodeFunction &F : Part->Functions) {
      auto First =
          lower_bound(Reached, makeFeature(FeatureKind::Block, F.Address));
      if (First == Reached.end() || detailOf(*First) >= F.Address + F.Size)
        Use.NeverEntered.push_back(demangle(F.Symbol));
    }
  }
  sort(Use.NeverEntered);
  return Use;
}

} // namespace iselfuzz
