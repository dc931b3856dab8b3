#include "triage/evidence/Replay.h"

#include "oracles/judge/CaseFile.h"
#include "support/Breakdown.h"
#include "support/Files.h"
#include "target/profile/Backend.h"
#include "target/profile/TargetChoice.h"
#include "triage/compare/Baseline.h"
#include "triage/evidence/Evidence.h"
#include "triage/signature/Variant.h"
#include "triage/store/CampaignFolder.h"

#include "llvm/MC/MCSubtargetInfo.h"

namespace iselfuzz {

Replayer::Replayer(ArrayRef<Finding> All) {
  for (const Finding &Found : All) {
    IdByName[Found.Name] = Found.Id;
    for (const Signature &Alias : Found.Aliases)
      IdByName.try_emplace(Alias, Found.Id);
  }
}

std::string Replayer::claim(const Signature &Name, const Finding &Found) {
  std::lock_guard Guard(Lock);
  return IdByName.try_emplace(Name, Found.Id).first->second;
}

static Error checkCase(const FailingCase &Stored, StringRef Stem,
                       StringRef Folder, Judge &TheJudge) {
  std::string Path = joinPath(Folder, Stem + Stored.Case.extension());
  Error Failure = createSubtargetInfo(Stored.Target).takeError();
  if (!Failure && Stored.Case.Kind == CaseKind::IR) {
    Expected<CaseFile> File = CaseFile::read(Path, TheJudge.Host);
    if (!File)
      return File.takeError();
    if (Error Invalid = File->wholeIR(Stored.Target, TheJudge.Host).takeError())
      return Invalid;
  }
  if (!Failure)
    Failure = TheJudge.prepare(Stored.Case, Stored.Function, Stored.Target)
                  .takeError();
  return Failure ? createFileError(Path, std::move(Failure)) : Error::success();
}

Error Replayer::checkIntact(const Finding &Found, StringRef Folder,
                            Judge &TheJudge) {
  if (Error Failure = checkCase(Found.Original, "original", Folder, TheJudge))
    return Failure;
  return Found.Reduced ? checkCase(*Found.Reduced, "reduced", Folder, TheJudge)
                       : Error::success();
}

/// \p Target, but run in the way that this host has for it, if any. That of a
/// profile which is not installed is taken on trust.
static TargetSpec onThisHost(TargetSpec Target) {
  if (auto Here = expectedToOptional(
          chooseTarget(Target.Name, {Target.TripleName, Target.CPU,
                                     Target.Features, "", Target.LlcOptions}));
      Here && Target.isExecuted()) {
    Target.Runner = Here->ABI == Target.ABI ? Here->Runner : "";
    Target.Recipe = Here->Recipe;
    Target.Emulator = Here->Emulator;
    Target.Simulator = Here->Simulator;
    Target.Semantics.VScales = Here->Semantics.VScales;
  }
  return Target;
}

/// Judges \p Stored again. A pass means that what went wrong was looked at and
/// is right now: whatever falls short of that is an error with the reason.
static Expected<FailingCase> rejudge(const FailingCase &Stored,
                                     Judge &TheJudge) {
  FailingCase Now = Stored;
  Now.Target = onThisHost(Stored.Target);
  bool WasWrongCode = Stored.Seen.verdict() == Verdict::Miscompile;
  if (Error CannotRun = TheJudge.checkCanRun(Now.Target)) {
    if (WasWrongCode)
      return CannotRun;
    consumeError(std::move(CannotRun));
    Now.Target.Runner.clear();
  }
  if (WasWrongCode && Stored.Target.isExecuted() && !Now.Target.isExecuted())
    return createStringError("this host cannot run code for " +
                             Stored.Target.label());

  Expected<Judgement> Seen = Now.retry(TheJudge, CompileMode::Thorough);
  // That other inputs pass says nothing if the one that failed was left out.
  if (Seen && WasWrongCode && isClean(Seen->verdict()))
    Seen = Now.retry(TheJudge, CompileMode::Quick, /*Inputs=*/0);
  if (!Seen)
    return Seen.takeError();
  Now.Seen = std::move(*Seen);

  Now.inquire(TheJudge);
  if (isFinding(Now.Seen.verdict()))
    return Now;
  if (Stored.Seen.failure() &&
      Stored.Seen.failure()->How == CompileFailure::Ending::Assertion &&
      !TheJudge.Compile.Tools.Build.Assertions)
    return createStringError("it failed an assertion, and this LLVM has none");
  // A case that did not compile need not be one that can be run.
  if (!WasWrongCode && Now.Seen.hasCode()) {
    Now.Seen.Outcome = Agreement();
    return Now;
  }
  bool MIRIsRight = !Stored.Target.isExecuted() && Now.Seen.PassesChecked &&
                    Now.Seen.UnknownOpcode.empty();
  if (Now.Seen.verdict() == Verdict::Pass ||
      (Now.Seen.verdict() == Verdict::Compiled && MIRIsRight))
    return Now;
  if (!Now.Seen.reason().empty())
    return createStringError(Now.Seen.reason());
  return createStringError(
      TheJudge.Compile.Tools.isLinked()
          ? "the code is not run, and its MIR cannot be followed to the end"
          : "the code is not run, and an external llc's MIR is not followed");
}

/// \p Now is how \p Stored, a case of \p Found, fails today.
Replayed Replayer::noteFailure(Finding &Found, FailingCase &Stored,
                               FailingCase Now) {
  Signature Name = bugName(Now);
  // Another kind of failure is another bug, which may be hiding this one.
  if (Now.Seen.verdict() != Stored.Seen.verdict())
    return {.Reason = "it fails in another way: " + Name.str()};

  bool WasFixed = Found.isFixed();
  Replayed Result{.Status =
                      WasFixed ? FindingStatus::Back : FindingStatus::Failing};
  if (!Found.names().contains(Name)) {
    std::string Owner = claim(Name, Found);
    if (Owner == Found.Id) {
      Found.Aliases.insert(Name);
      Result.NewAlias = Name.str();
    } else if (Name != bugName(Stored)) {
      Result.Reason = "it fails as " + Owner + " does";
      // The same wrong result cannot stay fixed, whoever is blamed for it.
      if (WasFixed && Now.Seen.verdict() != Verdict::Miscompile)
        return {.Reason = Result.Reason};
    }
  }
  Stored = std::move(Now);
  // Its cause is a better name than its program.
  if (Found.Name.describesProgram() && !Name.describesProgram() &&
      &Stored == &Found.best() && Found.Aliases.contains(Name))
    Found.nameAfterCase();
  return Result;
}

/// An unreduced case may well hold other bugs. Any wrong result counts though,
/// as its cause cannot be told without reducing it again.
static bool failsAsBefore(const Finding &Found, const FailingCase &Now) {
  return Now.Seen.verdict() == Found.Original.Seen.verdict() &&
         (Now.Seen.verdict() == Verdict::Miscompile ||
          Found.Aliases.contains(bugName(Now)) ||
          causeOf(Now) == causeOf(Found.Original) ||
          causeOf(Now) == causeOf(Found.best()));
}

Replayed Replayer::judge(Finding &Found, Judge &TheJudge) {
  FailingCase &Best = Found.best();
  Expected<FailingCase> Now = rejudge(Best, TheJudge);
  if (!Now)
    return {.Reason = toString(Now.takeError())};
  if (isFinding(Now->Seen.verdict()))
    return noteFailure(Found, Best, std::move(*Now));

  if (!Found.Reduced)
    return {.Status = FindingStatus::Fixed};
  Expected<FailingCase> Whole = rejudge(Found.Original, TheJudge);
  StringRef Lead = "the reduced case passes, but for the original, ";
  if (!Whole)
    return {.Reason = Lead.str() + toString(Whole.takeError())};
  if (!failsAsBefore(Found, *Whole)) {
    if (!isFinding(Whole->Seen.verdict()))
      return {.Status = FindingStatus::Fixed};
    if (Found.verdict() == Verdict::Miscompile)
      return {.Reason =
                  Lead.str() + "there is no code: " + bugName(*Whole).str()};
    return {.Status = FindingStatus::Fixed,
            .Reason =
                "the original fails in another way: " + bugName(*Whole).str()};
  }
  Replayed Result = noteFailure(Found, Found.Original, std::move(*Whole));
  if (Result.Status) {
    Result.Reason = "only the original fails; the next run reduces it again";
    Found.Reduced.reset();
  }
  return Result;
}

/// All that the evidence depends on.
static json::Value groundsOfEvidence(const Finding &Found) {
  json::Object Seen = describeJudgement(Found.best().Seen);
  Seen.erase("executed");
  return {std::move(Seen),
          Found.bestFile(),
          Found.best().Target,
          Found.LLVMVersion,
          Found.LLVMRevision,
          Found.best().Before ? Found.best().Before->describe() : ""};
}

Expected<Replayed> Replayer::replay(Finding &Found, StringRef Folder,
                                    Judge &TheJudge) {
  const Finding Before = Found;
  Replayed Result = judge(Found, TheJudge);
  if (Error Broken = checkForBreakdown())
    return Broken;
  if (!Result.Status)
    return Result;
  if (*Result.Status == FindingStatus::Fixed) {
    Found.markFixed();
  } else {
    if (Error Broken = confirmOnBaseline(Found.best(), TheJudge))
      return Broken;
    Found.markFailing();
    // When it came back outlasts "back": no report may have told of it yet.
    Found.Status = *Result.Status;
    Found.LLVMVersion = TheJudge.Compile.Tools.Version;
    Found.LLVMRevision = TheJudge.Compile.Tools.Revision;
    if (groundsOfEvidence(Found) != groundsOfEvidence(Before) ||
        Found.Status == FindingStatus::Back ||
        !hasCurrentEvidence(Found, Folder))
      if (Error Failure = writeEvidence(Found, Folder, TheJudge))
        return Failure;
  }
  // A case's note holds the input on which it fails, which may be another now.
  if (Error Failure = Found.best().fileText() == Before.best().fileText()
                          ? saveFindingRecord(Folder, Found)
                          : saveFinding(Folder, Found))
    return Failure;
  return Result;
}

} // namespace iselfuzz
