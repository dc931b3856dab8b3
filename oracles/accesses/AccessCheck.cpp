#include "oracles/accesses/AccessCheck.h"

#include "oracles/accesses/DAGStep.h"
#include "oracles/accesses/Diagnosis.h"
#include "target/ir/IRText.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueHandle.h"

namespace iselfuzz {

bool hasOrderedAccess(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return (I.isVolatile() || I.isAtomic()) && accessKindOf(I);
  });
}

AccessQuestion askAboutAccesses(TestCase Case, CompileOptions Options,
                                const Function &Reference,
                                const TrialSet &Trials) {
  constexpr size_t MaxRuns = 64;
  Options.Mode = CompileMode::Quick;
  Options.Probes = Probing::None;
  AccessQuestion Question{
      std::move(Case), std::move(Options), "", Reference.getName().str(), {}};
  raw_string_ostream(Question.Program) << *Reference.getParent();
  auto Numbers = numberInstructions(Reference);
  for (auto [Index, Outcome] : enumerate(Trials.Expected)) {
    if (Question.Runs.size() == MaxRuns)
      break;
    if (Outcome.Accesses.size() == MaxOrderedAccesses)
      continue;
    AccessList Run = listAccesses(Outcome, Numbers);
    if (!is_contained(make_first_range(Question.Runs), Run))
      Question.Runs.emplace_back(std::move(Run), Index);
  }
  return Question;
}

namespace {
/// The function as the case has it, and after each pass.
struct Stages {
  std::vector<AccessGraph> Graphs;
  std::vector<std::string> Passes;
  AccessRules Rules;
};
} // namespace

/// No stages if the function was not compiled. The graphs on both sides of the
/// stage \p Shown get their text.
static Expected<Stages> watch(const AccessQuestion &Question,
                              const Function &Program, WatchedCompile Compile,
                              std::optional<size_t> Shown = std::nullopt) {
  Stages Seen;
  auto Add = [&](StringRef Pass, const auto &Code) {
    size_t Stage = Seen.Graphs.size();
    Seen.Graphs.push_back(
        accessGraphOf(Code, Shown == Stage || Shown == Stage + 1));
    Seen.Passes.push_back(Pass.str());
  };
  bool IsMIR = Question.Case.Kind == CaseKind::MIR;
  // It lives to the end, so that no later block or operand has its addresses.
  std::unique_ptr<ParsedMIR> Source;
  if (IsMIR) {
    if (Error Failure =
            ParsedMIR::parse(Question.Case.Text, Question.Options.Target)
                .moveInto(Source))
      return Failure;
    for (const MachineFunction *MF : Source->Functions)
      if (MF->getName() == Question.Name)
        Add("", *MF);
  }

  Selector Which = Question.Options.Which;
  // The blocks of the last graph of IR. One that is erased becomes null.
  std::vector<WeakVH> LastBlocks;
  auto Compiled = Compile(
      [&](StringRef Pass, MachineFunction &MF) {
        if (MF.getName() != Question.Name || MF.empty() || Seen.Graphs.empty())
          return true;
        if (Seen.Rules.Demands.empty())
          Seen.Rules.Demands = demandsOf(Program, MF, Which);
        bool IsSelector =
            Seen.Graphs.back().IsIR && Which != Selector::GlobalISel;
        Add(IsSelector ? StringRef(SelectorPassName) : Pass, MF);
        return true;
      },
      [&](StringRef Pass, Function &F) {
        if (IsMIR || F.getName() != Question.Name)
          return;
        if (!Seen.Graphs.empty() && Seen.Graphs.back().IsIR)
          for (auto [Block, Handle] :
               zip_equal(Seen.Graphs.back().Blocks, LastBlocks))
            Block.IsErasedNext = !Handle;
        Add(Pass.starts_with("Unnamed pass") ? StringRef(IRPassesName) : Pass,
            F);
        LastBlocks.clear();
        for (BasicBlock &Block : F)
          LastBlocks.emplace_back(&Block);
      });
  if (!Compiled)
    return Compiled.takeError();
  if (Compiled->Failure || Seen.Rules.Demands.empty())
    return Stages();

  Seen.Rules.AllowsSurplus = mayGainVolatileAccesses(Program, IsMIR);
  // An expansion may hand an access's ordering to fences.
  if (any_of(Seen.Graphs, [&](const AccessGraph &Graph) {
        return Graph.Fences > Seen.Graphs.front().Fences;
      }))
    for (Demand &Asked : Seen.Rules.Demands)
      if (isStrongerThanMonotonic(Asked.Ordering))
        Asked.Ordering = AtomicOrdering::Monotonic;
  return Seen;
}

namespace {
struct Sighting {
  std::variant<Misfit, Detour> What;
  size_t Stage;
  unsigned Trial;
};
} // namespace

static std::optional<Sighting> lookForMisfit(const AccessQuestion &Question,
                                             const Stages &Seen) {
  ArrayRef<AccessGraph> Graphs = Seen.Graphs;
  for (const auto &[Run, Trial] : Question.Runs) {
    // If the case itself does not fit, it is this check that is wrong.
    if (!findMisfit(Graphs.back(), Run, Seen.Rules) ||
        findMisfit(Graphs.front(), Run, Seen.Rules))
      continue;
    for (size_t Stage : seq<size_t>(1, Graphs.size()))
      if (auto Found = findMisfit(Graphs[Stage], Run, Seen.Rules))
        return Sighting{*Found, findGuiltyStage(Graphs, Stage, *Found), Trial};
  }
  return std::nullopt;
}

static std::optional<Sighting> lookForDetour(const AccessQuestion &Question,
                                             const Stages &Seen) {
  ArrayRef<AccessGraph> Graphs = Seen.Graphs;
  if (Seen.Rules.AllowsSurplus)
    return std::nullopt;
  for (size_t Stage : seq<size_t>(1, Graphs.size())) {
    auto Found = findDetour(Graphs[Stage - 1], Graphs[Stage], Graphs.back());
    if (!Found)
      continue;
    auto IsLikeIt = [&](const MadeAccess &Made) {
      AccessKind Kind = Found->Kind;
      Kind.Ordering = AtomicOrdering::NotAtomic;
      return Made.Position && Seen.Rules.Demands[*Made.Position].Kind == Kind;
    };
    for (const auto &[Run, Trial] : Question.Runs)
      if (any_of(Run, IsLikeIt))
        return Sighting{*Found, Stage, Trial};
  }
  return std::nullopt;
}

Expected<std::optional<AccessFault>>
checkAccessesInProcess(const AccessQuestion &Question, WatchedCompile Compile) {
  LLVMContext Context;
  auto M = parseIR(Question.Program, Question.Name, Context,
                   &Question.Options.Target);
  if (!M)
    return M.takeError();
  const Function &Program = *(*M)->getFunction(Question.Name);
  Expected<Stages> Seen = watch(Question, Program, Compile);
  if (!Seen)
    return Seen.takeError();
  if (Seen->Graphs.empty())
    return std::nullopt;
  std::optional<Sighting> Found = lookForMisfit(Question, *Seen);
  // A detour also spoils the paths, and says better what happened.
  if (std::optional<Sighting> Moved = lookForDetour(Question, *Seen);
      Moved && (!Found || Found->Stage == Moved->Stage))
    Found = Moved;
  if (!Found)
    return std::nullopt;

  size_t Stage = Found->Stage;
  Expected<Stages> Again = watch(Question, Program, Compile, Stage);
  if (!Again)
    return Again.takeError();
  auto HasSameNodes = [](const AccessGraph &A, const AccessGraph &B) {
    return llvm::equal(A.Blocks, B.Blocks, [](const auto &X, const auto &Y) {
      return llvm::equal(X.Nodes, Y.Nodes, std::equal_to<AccessKind>());
    });
  };
  if (!llvm::equal(Seen->Graphs, Again->Graphs, HasSameNodes))
    return std::nullopt;
  Miscompile Wrong = std::visit(
      [&](const auto &What) {
        return diagnose(What, Again->Graphs[Stage - 1], Again->Graphs[Stage]);
      },
      Found->What);
  Wrong.Blamed.Pass = Seen->Passes[Stage];
  AccessFault Fault{std::move(Wrong), Found->Trial};
  if (Question.Options.Which == Selector::DAG &&
      Seen->Passes[Stage] == SelectorPassName)
    findDAGStep(Fault, Seen->Graphs[Stage - 1], Question.Name, Compile);
  return Fault;
}

} // namespace iselfuzz
