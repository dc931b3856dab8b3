// iselfuzz interp

#include "cli/TargetOptions.h"
#include "oracles/inputs/InputText.h"
#include "oracles/judge/CaseFile.h"
#include "oracles/lift/LiftCase.h"
#include "support/compat/IR.h"
#include "target/ir/IRText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> interpretFile();
static Command Interp("interp", "Run a function in the reference interpreter",
                      interpretFile);
static ValueOption<std::string> Path(Interp, cl::Positional, cl::Required,
                                     cl::desc("<.ll, .bc or .mir file, or ->"));
static ValueOption<std::string>
    FunctionName(Interp, "function", cl::value_desc("name"),
                 cl::desc("The function, if the file has several"));
static ValueOption<std::string>
    Arguments(Interp, "args", cl::value_desc("input"),
              cl::desc("Such as 'i96 5, <2 x i8> <i8 1, i8 2>, ptr [i32 7]'"));
static ValueOption<uint64_t>
    MaxSteps(Interp, "max-steps", cl::init(10'000'000),
             cl::desc("Give up after so many instructions"));
static ValueOption<bool> Json(Interp, "json", cl::desc("Write JSON Lines"));
static TargetFlags Target(Interp);

static StringRef wantedName() {
  StringRef Wanted = FunctionName;
  Wanted.consume_front("@");
  return Wanted;
}

static Error askForFunction(ArrayRef<StringRef> Defined) {
  if (Defined.empty())
    return createStringError(Path + ": defines no function");
  StringRef Wanted = wantedName();
  return createStringError(
      Path + ": " +
      (Wanted.empty() ? "" : "no function '" + Wanted.str() + "'; ") +
      "give --function one of: " + join(Defined, ", "));
}

/// The one that was asked for, or else the only one that no other calls.
static Expected<const Function *> chooseFunction(const Module &M) {
  StringRef Wanted = wantedName();
  SmallVector<StringRef> Defined;
  SmallVector<const Function *> Matches;
  for (const Function &F : definedFunctions(M)) {
    Defined.push_back(F.getName());
    if (Wanted.empty() || F.getName() == Wanted)
      Matches.push_back(&F);
  }
  if (Matches.size() > 1)
    erase_if(Matches, [](const Function *F) {
      return any_of(F->users(), [&](const User *Caller) {
        const auto *Call = dyn_cast<Instruction>(Caller);
        return Call && Call->getFunction() != F;
      });
    });
  if (Matches.size() == 1)
    return Matches.front();
  return askForFunction(Defined);
}

/// Where each piece of memory is, with its contents after the call: the buffers
/// that changed, and the globals that the module defines.
static std::vector<std::pair<std::string, std::string>>
describeMemory(const CallInput &Input, const RefOutcome &Outcome) {
  std::vector<std::pair<std::string, std::string>> Lines;
  for (auto [Before, After] : zip(Input.Buffers, Outcome.Buffers))
    if (std::string Contents = formatBytes(After);
        Contents != formatBytes({Before.Bytes, {}}))
      Lines.emplace_back(Before.Global.empty()
                             ? formatv("{0:x}", Before.Address).str()
                             : "@" + Before.Global,
                         Contents);
  for (const auto &[Name, After] : Outcome.Globals)
    Lines.emplace_back("@" + Name, formatBytes(After));
  return Lines;
}

static ExitStatus report(StringRef Name, const CallInput &Input,
                         const RefOutcome &Outcome) {
  static constexpr StringLiteral EndNames[] = {"returned", "ub",
                                               "inconclusive"};
  StringRef End = EndNames[static_cast<int>(Outcome.End)];
  bool Returned = Outcome.End == RefOutcome::Kind::Returned;
  auto Memory = describeMemory(Input, Returned ? Outcome : RefOutcome());
  ExitStatus Status = exitStatus(/*Found=*/false,
                                 Outcome.End != RefOutcome::Kind::Inconclusive);
  if (!Json) {
    outs() << (Returned ? formatValue(Outcome.Result)
                        : End.str() + ": " + Outcome.Reason)
           << '\n';
    for (const auto &[Place, Contents] : Memory)
      outs() << Place << " = " << Contents << '\n';
    return Status;
  }
  json::Object Line{{"file", json::fixUTF8(Path)},
                    {"function", json::fixUTF8(Name)},
                    {"outcome", End},
                    {"steps", Outcome.Steps}};
  if (Returned) {
    json::Object Places;
    for (const auto &[Place, Contents] : Memory)
      Places[json::fixUTF8(Place)] = Contents;
    Line["result"] = formatValue(Outcome.Result);
    Line["memory"] = std::move(Places);
  } else {
    Line["reason"] = json::fixUTF8(Outcome.Reason);
  }
  outs() << json::Value(std::move(Line)) << '\n';
  return Status;
}

static Expected<ExitStatus> run(const Function &F, const TargetSpec &Spec) {
  auto Input = parseInput(
      Arguments, F,
      Spec.Semantics.VScales.empty() ? 0 : Spec.Semantics.VScales.front());
  if (!Input) {
    // MIR need not spell its signature out.
    std::string Signature;
    raw_string_ostream(Signature) << *F.getFunctionType();
    return createStringError("--args: " + toString(Input.takeError()) +
                             "; the function is " + Signature);
  }
  return report(F.getName(), *Input,
                interpret(F, *Input, Spec.Semantics, {.MaxSteps = MaxSteps}));
}

static Expected<ExitStatus> interpretMIR(Worker &Reader) {
  auto File = CaseFile::read(Path, Reader);
  if (!File)
    return File.takeError();
  auto Spec = Target.target(File->TripleName);
  if (!Spec)
    return Spec.takeError();
  auto Lifted = liftCase(File->Whole, *Spec, Reader);
  if (!Lifted)
    return createFileError(Path, Lifted.takeError());

  auto Chosen = find_if(*Lifted, [&](const LiftedFunction &Each) {
    return wantedName().empty() ? Lifted->size() == 1
                                : Each.Name == wantedName();
  });
  if (Chosen == Lifted->end())
    return askForFunction(to_vector(
        map_range(*Lifted, [](const LiftedFunction &Each) -> StringRef {
          return Each.Name;
        })));
  if (Chosen->IR.empty())
    return report(
        Chosen->Name, {},
        {.End = RefOutcome::Kind::Inconclusive, .Reason = Chosen->Reason});
  LLVMContext Context;
  auto M = parseIR(Chosen->IR, Path, Context, &*Spec);
  if (!M)
    return M.takeError();
  return run(*(*M)->getFunction(Chosen->Name), *Spec);
}

static Expected<ExitStatus> interpretIR(Worker &Reader) {
  auto File = readIRFile(Path, Reader);
  if (!File)
    return File.takeError();
  auto Spec = Target.target(File->TripleName);
  if (!Spec)
    return Spec.takeError();

  LLVMContext Context;
  bool KeepsLayout = File->HasDataLayout && !Target.namesTarget();
  auto M = parseUntrustedIR(File->Text, Path, Context,
                            KeepsLayout ? nullptr : &*Spec, Reader);
  if (!M)
    return M.takeError();

  // As `check` calls them.
  for (Function &Each : definedFunctions(**M))
    if (!Each.hasName())
      Each.setName("unnamed");
  auto F = chooseFunction(**M);
  if (!F)
    return F.takeError();
  return run(**F, *Spec);
}

static Expected<ExitStatus> interpretFile() {
  Worker Reader;
  return StringRef(Path).ends_with_insensitive(".mir") ? interpretMIR(Reader)
                                                       : interpretIR(Reader);
}

} // namespace iselfuzz
