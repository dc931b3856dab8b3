#include "target/compile/Pipeline.h"

#include "support/Codec.h"
#include "support/FatalError.h"
#include "support/LLVMOptions.h"
#include "support/compat/CodeGen.h"
#include "support/compat/Passes.h"
#include "support/compat/Triple.h"
#include "target/coverage/SelectionProbe.h"
#include "target/explain/Explainer.h"
#include "target/explain/Guard.h"
#include "target/mir/ParsedMIR.h"
#include "target/profile/Backend.h"
#include "target/profile/SelectorOption.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/BuiltinGCs.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

#include <list>
#include <unistd.h>

namespace iselfuzz {

// llc defines this one itself.
static cl::opt<bool> DisableSimplifyLibCalls("disable-simplify-libcalls",
                                             cl::Hidden);

/// Starts a line of standard error that holds an encoded failure.
static constexpr StringLiteral FailureMark = "\x01iselfuzz-failure ";

static void leaveForDeath(const CompileFailure &Failure) {
  errs() << FailureMark.str() + toHex(toBytes(Failure)) + "\n";
}

std::optional<CompileFailure> failureBeforeDeath(const ProcessEnd &End) {
  StringRef Rest = StringRef(End.Errors).rsplit(FailureMark).second;
  if (!Rest.contains('\n'))
    return std::nullopt;
  return fromBytes<CompileFailure>(fromHex(Rest.split('\n').first));
}

static StringRef passFlagName(const Pass &P) {
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return Info ? Info->getPassArgument() : P.getPassName();
}

namespace {

/// What one compile shares with the passes and handlers, which outlive it.
struct CompileState {
  PipelineResult Result;
  PassObserver Observer;
  IRObserver OfIR;
  LegalizerTrace *Trace = nullptr;
  Explainer *Witness = nullptr;
  SelectionProbe *Probe = nullptr;
  /// What GlobalISel said when it gave up on the function at hand.
  std::string Complaint;

  /// The passes go on after a failure and may die of it, which is no second
  /// one.
  void fail(CompileFailure Failure) {
    if (!Result.Failure)
      leaveForDeath(Result.Failure.emplace(std::move(Failure)));
  }
};

struct DiagnosticCollector : DiagnosticHandler {
  explicit DiagnosticCollector(CompileState &State) : State(State) {}

  // GlobalISel names the instruction that it fails on only if remarks are on.
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Pass.starts_with("gisel-") || Pass.contains("regbank");
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    if (Remark && Remark->getRemarkName().starts_with("GISelFailure")) {
      if (State.Complaint.empty())
        State.Complaint = Remark->getMsg();
      if (State.Witness)
        State.Witness->explainRemark(*Remark);
    } else if (Info.getSeverity() == DS_Error) {
      std::string Text;
      raw_string_ostream OS(Text);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
      State.fail({.What = CompileFailure::Kind::Refused,
                  .Message = StringRef(Text).split('\n').first.trim().str()});
    }
    return true;
  }

  CompileState &State;
};

/// Follows a machine pass: tells the observer, and stops a failed function.
class Checkpoint : public MachineFunctionPass {
public:
  Checkpoint(const Pass &Previous, CompileState &State)
      : MachineFunctionPass(ID), After(passFlagName(Previous)),
        Title(Previous.getPassName()), State(State) {}

  StringRef getPassName() const override { return "iselfuzz checkpoint"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    bool Failed = hasProperty(MF, MachineProperty::FailedISel) ||
                  !State.Trace->cycle().empty();
    if (Failed && State.Result.FailedPass.empty())
      reportFailure(MF);
    State.Trace->reset();
    if (State.Probe && !Failed)
      State.Probe->notePass(After, MF);
    // Every machine pass skips a function with this linkage. That spares both
    // the fatal error and a fallback to SelectionDAG.
    if (Failed || (State.Observer && !State.Observer(After, MF)))
      MF.getFunction().setLinkage(GlobalValue::AvailableExternallyLinkage);
    return false;
  }

private:
  void reportFailure(const MachineFunction &MF) {
    State.Result.FailedPass = After;
    CompileFailure Failure =
        readFatalError(State.Complaint.empty() ? "Instruction selection failed"
                                               : State.Complaint,
                       Title);
    if (const StepChain &Cycle = State.Trace->cycle(); !Cycle.empty()) {
      auto Steps = blameCycle(Cycle, *MF.getSubtarget().getInstrInfo());
      Failure = {.What = CompileFailure::Kind::Hang,
                 .Message = "the legalizer loops: " + printSteps(Steps),
                 .Blamed = {.Pass = Title.str(), .Steps = Steps}};
    }
    Failure.Log =
        formatv("LLVM ERROR: {0}\nRunning pass '{1}' on function '@{2}'\n",
                Failure.Message, Title, MF.getName());
    State.fail(std::move(Failure));
  }

  static char ID;
  StringRef After;
  StringRef Title;
  CompileState &State;
};
char Checkpoint::ID;

/// Follows an IR pass, and tells the observer.
class IRCheckpoint : public FunctionPass {
public:
  IRCheckpoint(StringRef After, CompileState &State)
      : FunctionPass(ID), After(After), State(State) {}

  StringRef getPassName() const override { return "iselfuzz checkpoint"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    if (State.OfIR)
      State.OfIR(After, F);
    return false;
  }

private:
  static char ID;
  StringRef After;
  CompileState &State;
};

char IRCheckpoint::ID;

struct PassList : legacy::PassManagerBase {
  void add(Pass *P) override { Passes.push_back(P); }
  std::vector<Pass *> Passes;
};

/// Who follows a compile.
struct Watchers {
  PassObserver OfPasses = {};
  IRObserver OfIR = {};
  /// Whether there is nobody, not even through a hook.
  bool AreAbsent = false;
};

class Pipeline {
public:
  Pipeline(std::string Key, const CompileOptions &Options, StringRef Start,
           bool Observed);
  /// After a result with a death, the pipeline must not even be destroyed.
  Expected<PipelineResult> run(const TestCase &Case, Probing Probes,
                               const Watchers &Watching);
  Expected<CompileFailure> explain(const TestCase &Case);

  bool isBuilt() const { return !State.Result.Failure; }

  const std::string Key;
  unsigned Runs = 0;

private:
  void scheduleIR(ArrayRef<Pass *> Passes, bool Observed);
  void schedule(ArrayRef<Pass *> Passes, CompileMode Mode, bool Observed);
  Expected<std::unique_ptr<Module>> parse(const TestCase &Case);
  Expected<std::unique_ptr<Module>> load(const TestCase &Case);

  const bool UsesGlobalISel;
  CompileState State;
  LLVMContext Context;
  std::unique_ptr<TargetMachine> TM;
  const CodeModel::Model UsualCodeModel = TM->getCodeModel();
  SmallString<0> Output;
  raw_svector_ostream OutputStream{Output};
  MachineModuleInfo *MMI = nullptr;
  legacy::PassManager Manager;
};

} // namespace

static void initializePasses() {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeGlobalISel(Registry);
  initializeScalarOpts(Registry);
  initializeVectorization(Registry);
  initializeTransformUtils(Registry);
  // A static link leaves out what only registers itself.
  linkAllBuiltinGCs();
  linkErlangGCPrinter();
  linkOcamlGCPrinter();
}

/// TargetPassConfig takes these from the command line and from nowhere else.
static void setLLVMOption(StringRef Name, StringRef Value) {
  cl::getRegisteredOptions()[Name]->addOccurrence(0, Name, Value);
}

static bool isVerifier(const Pass *P) {
  return passFlagName(*P) == "machineverifier";
}

/// Whether a quick compile verifies after \p Pass. The next pass often hides
/// what a combiner broke.
static bool isMilestone(StringRef Pass) {
  return Pass.ends_with("legalizer-combiner") ||
         is_contained<StringRef>({"irtranslator", "legalizer",
                                  "instruction-select", "finalize-isel"},
                                 Pass);
}

static std::vector<Pass *> withoutPass(std::vector<Pass *> Passes,
                                       StringRef Skipped) {
  erase_if(Passes, [&](Pass *P) {
    if (Skipped.empty() || passFlagName(*P) != Skipped)
      return false;
    delete P;
    return true;
  });
  return Passes;
}

Pipeline::Pipeline(std::string Key, const CompileOptions &Options,
                   StringRef Start, bool Observed)
    : Key(std::move(Key)),
      UsesGlobalISel(Options.Which == Selector::GlobalISel),
      TM(createTargetMachine(Options.Target,
                             static_cast<CodeGenOptLevel>(Options.OptLevel))) {
  initializePasses();
  Context.setDiagnosticHandler(std::make_unique<DiagnosticCollector>(State));
  askForGlobalISel(UsesGlobalISel);
  setLLVMOption("global-isel-abort", "1");
  setLLVMOption("fast-isel", Options.Which == Selector::Fast ? "1" : "0");
  setLLVMOption("verify-machineinstrs", "1");
  auto [StartOption, StartPass] = Start.ltrim('-').split('=');
  for (StringRef Option : {"start-before", "start-after"})
    setLLVMOption(Option, Option == StartOption ? StartPass : "");

  PassList List;
  TargetLibraryInfoImpl Library = libraryOf(*TM);
  if (DisableSimplifyLibCalls)
    Library.disableAllFunctions();
  List.add(new TargetLibraryInfoWrapperPass(Library));
  addRuntimeLibrary(List, *TM);
  auto *Functions = new MachineModuleInfoWrapperPass(codeGenMachine(*TM));
  MMI = &Functions->getMMI();
  bool AsText = Options.Assembly || !canEmitObjects(Options.Target);
  if (TM->addPassesToEmitFile(List, OutputStream, nullptr,
                              AsText ? CodeGenFileType::AssemblyFile
                                     : CodeGenFileType::ObjectFile,
                              /*DisableVerify=*/false, Functions))
    State.Result.Failure = {.What = CompileFailure::Kind::Refused,
                            .Message =
                                "the target lacks this selector or file type"};
  else
    schedule(withoutPass(std::move(List.Passes), Options.SkippedPass),
             Options.Mode, Observed);
  // The passes are those of -global-isel-abort=1, but they report and go on.
  TM->setGlobalISelAbort(GlobalISelAbortMode::Disable);
}

static bool mayChangeIR(Pass &P) {
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return !P.getAsImmutablePass() && !(Info && Info->isAnalysis());
}

void Pipeline::scheduleIR(ArrayRef<Pass *> Passes, bool Observed) {
  bool HasBegun = false;
  for (auto [Index, P] : enumerate(Passes)) {
    bool IsWatched = Observed && mayChangeIR(*P);
    if (IsWatched && !std::exchange(HasBegun, true))
      Manager.add(new IRCheckpoint("", State));
    // Passes in a row take each loop together, and must go on doing so.
    bool GoesOn = P->getPassKind() == PT_Loop &&
                  Passes[Index + 1]->getPassKind() == PT_Loop;
    StringRef Name = passFlagName(*P);
    Manager.add(P);
    if (IsWatched && !GoesOn)
      Manager.add(new IRCheckpoint(Name, State));
  }
}

/// LLVM puts a verifier after each machine pass, which is how we know them.
void Pipeline::schedule(ArrayRef<Pass *> Passes, CompileMode Mode,
                        bool Observed) {
  // The IR's own verifier comes last before the selector.
  auto EndOfIR = find_if(reverse(Passes), [](const Pass *P) {
    return passFlagName(*P) == "verify";
  });
  size_t OfIR = Passes.rend() - EndOfIR;
  scheduleIR(Passes.take_front(OfIR), Observed);
  Passes = Passes.drop_front(OfIR);
  auto LastVerifier = find_if(reverse(Passes), isVerifier);
  StringRef Previous;
  std::unique_ptr<Checkpoint> Next;
  bool Selected = false;
  for (Pass *P : Passes) {
    if (!isVerifier(P)) {
      Previous = passFlagName(*P);
      // The manager deletes an analysis that it has already.
      Next = std::make_unique<Checkpoint>(*P, State);
      Manager.add(P);
      continue;
    }
    if (Next && (Observed || !Selected))
      Manager.add(Next.release());
    // Some backends declare that their later passes fail the verifier.
    bool MayVerify = !Selected || codeGenMachine(*TM)->isMachineVerifierClean();
    Selected |= Previous == "instruction-select" || Previous == "finalize-isel";
    if (MayVerify && (Mode == CompileMode::Thorough || P == *LastVerifier ||
                      isMilestone(Previous)))
      Manager.add(P);
    else
      delete P;
  }
}

Expected<std::unique_ptr<Module>> Pipeline::parse(const TestCase &Case) {
  if (Case.Kind == CaseKind::MIR)
    return parseMIRInto(Case.Text, Context, *MMI);
  PrettyStackTraceFormat Note("%s", ReadingCaseNote.str().c_str());
  auto M = std::make_unique<Module>("case", Context);
  M->setTargetTriple(moduleTriple(TM->getTargetTriple()));
  M->setDataLayout(TM->createDataLayout());
  SMDiagnostic Mistake;
  if (parseAssemblyInto(
          MemoryBufferRef(Case.Text, "case"), M.get(), nullptr, Mistake,
          nullptr, [&](StringRef, StringRef) {
            return TM->createDataLayout().getStringRepresentation();
          }))
    return createStringError(
        formatv("line {0}: {1}", Mistake.getLineNo(), Mistake.getMessage()));
  M->setTargetTriple(moduleTriple(TM->getTargetTriple()));
  return M;
}

/// Parses \p Case, and lets it and the command line meet as they do in llc.
Expected<std::unique_ptr<Module>> Pipeline::load(const TestCase &Case) {
  requireAllLLVMOptions();
  useTypesOf(*TM);
  askForGlobalISel(UsesGlobalISel);
  Expected<std::unique_ptr<Module>> M = parse(Case);
  if (!M)
    return M;
  if (!codegen::getExplicitCodeModel())
    TM->setCodeModel((*M)->getCodeModel().value_or(UsualCodeModel));
  // A function without attributes has the target machine's processor anyway.
  for (Function &F : **M)
    setAttributesFromOptions(F, F.hasFnAttribute("target-features")
                                    ? TM->getTargetFeatureString()
                                    : "");
  return M;
}

static std::chrono::nanoseconds threadCpuTime() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return std::chrono::seconds(Now.tv_sec) +
         std::chrono::nanoseconds(Now.tv_nsec);
}

Expected<PipelineResult> Pipeline::run(const TestCase &Case, Probing Probes,
                                       const Watchers &Watching) {
  if (!isBuilt())
    return State.Result;
  Expected<std::unique_ptr<Module>> M = load(Case);
  if (!M)
    return M.takeError();
  ++Runs;
  auto Probe =
      Probes == Probing::None ? nullptr : std::make_unique<SelectionProbe>();
  LegalizerTrace Trace(Probe.get());
  State = {.Observer = Watching.OfPasses,
           .OfIR = Watching.OfIR,
           .Trace = &Trace,
           .Probe = Probe.get()};
  Output.clear();
  std::chrono::nanoseconds Before = threadCpuTime();
  if (Watching.AreAbsent)
    State.Result.Death = untilFatalError([&] { Manager.run(**M); });
  else
    Manager.run(**M);
  State.Result.Took = threadCpuTime() - Before;
  if (State.Result.Death) {
    BuryPointer(std::move(*M));
    // It is most of the memory, and no pass has changed what it owns.
    TM.reset();
    return std::move(State.Result);
  }
  State.Result.Output = std::string(Output);
  if (Probe)
    State.Result.Reached = Probe->reached();
  return std::exchange(State.Result, {});
}

static void explainAndExit(void *Witness, const char *Message, bool) {
  // The explainer's own questions may end in a fatal error, and are guarded.
  static thread_local bool Explaining = false;
  if (std::exchange(Explaining, true))
    abort();
  auto &Teller = *static_cast<Explainer *>(Witness);
  Teller.explainDeath(Message);
  leaveForDeath({.Explanation = Teller.text(), .Origin = Teller.origin()});
  _exit(1);
}

Expected<CompileFailure> Pipeline::explain(const TestCase &Case) {
  Expected<std::unique_ptr<Module>> M = load(Case);
  if (!M)
    return M.takeError();
  Explainer Witness(**M, *MMI);
  LegalizerTrace Trace(&Witness);
  ScopedFatalErrorHandler LastWords(explainAndExit, &Witness);
  State = {.Trace = &Trace, .Witness = &Witness};
  if (!guarded([&] { return Manager.run(**M); }))
    explainAndExit(&Witness, "", false);
  State = {};
  return CompileFailure{.Explanation = Witness.text(),
                        .Origin = Witness.origin()};
}

/// Scheduling the passes takes longer than running them on a small function.
/// The latest is first.
static thread_local std::list<std::unique_ptr<Pipeline>> Kept;

static std::unique_ptr<Pipeline> takePipeline(const CompileOptions &Options,
                                              StringRef Start, bool Observed) {
  std::string Key =
      formatv("{0} {1} {2} {3} {4} {5}", Options.Target.machineKey(),
              Options.OptLevel, nameOf(Options.Which),
              Options.Assembly || Options.Target.Simulator.TakesAssembly, Start,
              Observed);
  auto Found = find_if(Kept, [&](const auto &P) { return P->Key == Key; });
  if (Found == Kept.end())
    return std::make_unique<Pipeline>(std::move(Key), Options, Start, Observed);
  std::unique_ptr<Pipeline> Taken = std::move(*Found);
  Kept.erase(Found);
  return Taken;
}

static void keepPipeline(std::unique_ptr<Pipeline> Used) {
  // A pipeline's context keeps every type and constant that it has seen.
  constexpr unsigned MaxRuns = 2000, MaxPipelines = 40;
  if (Used->Runs < MaxRuns)
    Kept.push_front(std::move(Used));
  if (Kept.size() > MaxPipelines)
    Kept.pop_back();
}

static bool canReusePipeline(const TargetSpec &Target) {
  StringRef Backend = backendName(Target.TripleName);
  // Only the first object names its ISA, and one without does not link with R6.
  if (Backend == "Mips")
    return !StringRef(Target.machineKey()).contains("r6");
  // With linker relaxation, which clang asks for, the assembler of RISC-V and
  // of LoongArch keeps a symbol of the first object, and later writes to it.
  if (StringRef(Target.Features).contains("+relax"))
    return false;
  // These keep pointers into the last module that they compiled, or its
  // symbols.
  return !is_contained<StringRef>({"Hexagon", "SPIRV", "WebAssembly"}, Backend);
}

bool canBuildPipeline(const CompileOptions &Options) {
  return Pipeline("", Options, "", /*Observed=*/false).isBuilt();
}

static Expected<PipelineResult> compile(const TestCase &Case,
                                        const CompileOptions &Options,
                                        const Watchers &Watching) {
  std::string Start = startFlag(Case);
  bool Observed = Watching.OfPasses || Watching.OfIR;
  bool IsReused = Options.Mode == CompileMode::Quick &&
                  Options.SkippedPass.empty() &&
                  canReusePipeline(Options.Target);
  std::unique_ptr<Pipeline> Passes =
      IsReused ? takePipeline(Options, Start, Observed)
               : std::make_unique<Pipeline>("", Options, Start, Observed);
  Expected<PipelineResult> Result = Passes->run(Case, Options.Probes, Watching);
  if (Result && Result->Death)
    BuryPointer(std::move(Passes));
  else if (IsReused)
    keepPipeline(std::move(Passes));
  return Result;
}

Expected<PipelineResult> compileInProcess(const TestCase &Case,
                                          const CompileOptions &Options,
                                          PassObserver Observer,
                                          IRObserver OfIR) {
  return compile(Case, Options, {Observer, OfIR});
}

Expected<PipelineResult> compileUnwatched(const TestCase &Case,
                                          const CompileOptions &Options) {
  return compile(Case, Options, {.AreAbsent = true});
}

Expected<CompileFailure> explainInProcess(const TestCase &Case,
                                          const CompileOptions &Options) {
  return Pipeline("", Options, startFlag(Case), /*Observed=*/false)
      .explain(Case);
}

} // namespace iselfuzz
