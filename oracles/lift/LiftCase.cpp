#include "oracles/lift/LiftCase.h"

#include "oracles/lift/Boundary.h"
#include "target/compile/CompileFailure.h"
#include "target/ir/IRText.h"
#include "target/mir/OperandRules.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

/// Puts \p Lifted in the place of the function that \p MF belongs to.
static std::string printAs(Function &Lifted, const MachineFunction &MF) {
  Module &M = *Lifted.getParent();
  Function *Stub = M.getFunction(MF.getName());
  Lifted.takeName(Stub);
  Stub->replaceAllUsesWith(&Lifted);
  for (Function &Other : make_early_inc_range(M))
    if (Other.isDeclaration() && Other.use_empty())
      Other.eraseFromParent();
  return printIR(M);
}

static std::unique_ptr<Module> globalsOf(const MachineFunction &MF) {
  ValueToValueMapTy Copies;
  return CloneModule(*MF.getFunction().getParent(), Copies,
                     [](const GlobalValue *G) { return !isa<Function>(G); });
}

static LiftedFunction describe(const MachineFunction &MF,
                               const LiftResult &Result,
                               const std::string &Hindrance) {
  std::string Name = MF.getName().str();
  if (!Result.Lifted)
    return {Name, "", "cannot lift " + Result.Obstacle};
  return {Name, printAs(*Result.Lifted, MF), Hindrance};
}

/// With the signature of the IR function, if the returns agree with it.
static std::optional<LiftedFunction>
liftAsDeclared(const MachineFunction &MF, Module &Into,
               const LiftOptions &Options) {
  const Function &Declared = MF.getFunction();
  std::unique_ptr<Convention> Rules = Convention::of(Declared, MF);
  if (!Rules || !Rules->checkReturns(MF).empty())
    return std::nullopt;
  LiftResult Result = liftFunction(MF, *Rules, Into, Options);
  if (Result.Lifted) {
    Result.Lifted->setCallingConv(Declared.getCallingConv());
    // What the stub says of its own body, such as noreturn, would be untrue.
    AttributeSet Own = Result.Lifted->getAttributes().getFnAttrs();
    Result.Lifted->setAttributes(
        Declared.getAttributes().removeFnAttributes(Into.getContext()));
    Result.Lifted->addFnAttrs(AttrBuilder(Into.getContext(), Own));
  }
  return describe(MF, Result, "");
}

static LiftedFunction liftOne(const MachineFunction &MF,
                              const LiftOptions &Options) {
  std::unique_ptr<Module> Into = globalsOf(MF);
  const Function &Declared = MF.getFunction();
  InferredBoundary Inferred(MF, *Into);
  // The parser makes up a `void ()` function where the file has none.
  bool IsDummy = Declared.getReturnType()->isVoidTy() && Declared.arg_empty();
  std::optional<LiftedFunction> AsDeclared;
  if (!IsDummy || !Inferred.hasResults())
    AsDeclared = liftAsDeclared(MF, *Into, Options);
  if (AsDeclared && !AsDeclared->IR.empty())
    return *AsDeclared;

  std::string Hindrance = Inferred.fitToConvention();
  if (Hindrance.empty() && Declared.getCallingConv() != CallingConv::C)
    Hindrance = "its calling convention is not C's";
  LiftResult Result = liftFunction(MF, Inferred, *Into, Options);
  if (!Result.Lifted && AsDeclared)
    return *AsDeclared;
  return describe(MF, Result, Hindrance);
}

LiftedFunction liftInProcess(const MachineFunction &MF,
                             const LiftOptions &Options) {
  std::optional<Unfitness> Unfit = findUnfitness(MF);
  // The rows count on what these rules say of operands.
  auto IsMalformed = [](const MachineBasicBlock &Block) {
    return any_of(Block, [](const MachineInstr &MI) {
      return !unmetOperandRule(MI).empty();
    });
  };
  LiftedFunction Result = Unfit && any_of(MF, IsMalformed)
                              ? LiftedFunction{MF.getName().str(), "", ""}
                              : liftOne(MF, Options);
  if (Unfit && Result.Reason.empty())
    Result.Reason = Unfit->Reason;
  Result.Executable = Result.Reason.empty();
  Result.Unfit = std::move(Unfit);
  return Result;
}

static Expected<std::vector<LiftedFunction>>
liftInWorker(const std::pair<std::string, TargetSpec> &Request) {
  const auto &[Text, Spec] = Request;
  auto Parsed = ParsedMIR::parse(Text, Spec);
  if (!Parsed)
    return Parsed.takeError();
  std::vector<LiftedFunction> Reply;
  for (const MachineFunction *MF : (*Parsed)->Functions)
    Reply.push_back(liftInProcess(*MF, {}));
  return Reply;
}
static const Job LiftJob("lift-case", liftInWorker);

/// The parser aborts on MIR that the verifier rejects.
static Error explainDeath(std::unique_ptr<WorkerDeath> Death) {
  CompileFailure Failure = readFailure(Death->End);
  if (Failure.What != CompileFailure::Kind::Unreadable)
    return Error(std::move(Death));
  return createStringError("not valid MIR: " + Failure.Message);
}

Expected<std::vector<LiftedFunction>>
liftCase(const TestCase &Case, const TargetSpec &Spec, Worker &Lifter) {
  constexpr double CpuSeconds = 20;
  auto Reply = Lifter.run(LiftJob, {Case.Text, Spec}, CpuSeconds);
  if (!Reply)
    return handleErrors(Reply.takeError(), explainDeath);
  return Reply;
}

} // namespace iselfuzz
