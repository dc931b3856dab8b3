#include "triage/reduce/mir/MIRJobs.h"

#include "oracles/judge/Shape.h"
#include "oracles/lift/Boundary.h"
#include "oracles/lift/LiftFunction.h"
#include "support/compat/CodeGen.h"
#include "target/ir/IRText.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

static constexpr double JobSeconds = 5;

/// Fills the two blocks of \p MF with its entry and its exit.
static bool lowerBothEnds(MachineFunction &MF, StringRef ParameterNames,
                          StringRef ResultNames) {
  const Function &F = MF.getFunction();
  StringMap<Register> Named;
  auto RegistersFor = [&](StringRef Names, ArrayRef<Type *> Types) {
    SmallVector<Register> Registers;
    for (auto [Name, Ty] : zip(to_vector(split(Names, ' ')), Types)) {
      Register &Reg = Named[Name];
      if (!Reg)
        Reg = MF.getRegInfo().createGenericVirtualRegister(
            getLLTForType(*Ty, MF.getDataLayout()), Name.drop_front());
      Registers.push_back(Reg);
    }
    return Registers;
  };
  const CallLowering *Calls = MF.getSubtarget().getCallLowering();
  if (!Calls || Calls->fallBackToDAGISel(MF) ||
      !Calls->checkReturnTypeForCallConv(MF))
    return false;
  FunctionLoweringInfo Lowering;
  Lowering.Fn = &F;
  Lowering.MF = &MF;
  Lowering.CanLowerReturn = true;

  MachineIRBuilder Builder(MF.front(), MF.front().end());
  SmallVector<Register> Parameters =
      RegistersFor(ParameterNames, F.getFunctionType()->params());
  if (!Calls->lowerFormalArguments(
          Builder, F, to_vector_of<ArrayRef<Register>>(Parameters), Lowering))
    return false;

  Builder.setMBB(MF.back());
  Type *Result = F.getReturnType();
  if (Result->isVoidTy())
    return Calls->lowerReturn(Builder, nullptr, {}, Lowering, Register());
  return Calls->lowerReturn(Builder, Constant::getNullValue(Result),
                            RegistersFor(ResultNames, Result->isStructTy()
                                                          ? Result->subtypes()
                                                          : ArrayRef(Result)),
                            Lowering, Register());
}

static std::string printFixedStack(const MachineFrameInfo &Frame) {
  std::string Key = Frame.getNumFixedObjects() ? "fixedStack:\n" : "";
  for (int Index : seq(Frame.getObjectIndexBegin(), 0))
    Key += formatv("  - {{ id: {0}, offset: {1}, size: {2}, alignment: {3}, "
                   "isImmutable: {4} }\n",
                   Index - Frame.getObjectIndexBegin(),
                   Frame.getObjectOffset(Index), Frame.getObjectSize(Index),
                   Frame.getObjectAlign(Index).value(),
                   Frame.isImmutableObjectIndex(Index));
  return Key;
}

static Expected<Message> frameJob(const Message &Request) {
  TargetSpec Target = decodeTarget(Request[0]);
  LLVMContext Context;
  auto M = parseIR(Request[1], "", Context, &Target);
  if (!M)
    return M.takeError();
  MachineModuleInfo Machine(codeGenMachine(residentTargetMachine(Target)));
  MachineFunction &MF =
      Machine.getOrCreateMachineFunction(*(*M)->getFunction(Request[2]));
  MF.push_back(MF.CreateMachineBasicBlock());
  MF.push_back(MF.CreateMachineBasicBlock());
  if (!lowerBothEnds(MF, Request[3], Request[4]) ||
      MF.getFrameInfo().getObjectIndexEnd() > 0)
    return createStringError("cannot pass these values without a frame");

  MachineRegisterInfo &Registers = MF.getRegInfo();
  for (unsigned Index : seq(Registers.getNumVirtRegs()))
    if (Register Reg = Register::index2VirtReg(Index);
        Registers.getVRegName(Reg).empty())
      Registers.insertVRegByName(
          (TemporaryPrefix.drop_front() + "frame" + Twine(Index)).str(), Reg);
  Message Reply;
  for (const MachineBasicBlock &Block : MF) {
    raw_string_ostream OS(Reply.emplace_back());
    for (const MachineInstr &MI : Block)
      MI.print(OS, /*IsStandalone=*/false);
  }
  Reply.push_back(printFixedStack(MF.getFrameInfo()));
  return Reply;
}
static const Job FrameJob("lower-frame", frameJob);

static std::vector<MIRInstruction> parseLines(StringRef Text) {
  std::vector<MIRInstruction> Lines;
  for (StringRef Line : split(Text, '\n'))
    if (!Line.empty())
      Lines.push_back(MIRInstruction::parse(Line));
  return Lines;
}

std::optional<MIRFrame> lowerFrame(StringRef IR, StringRef Name,
                                   ArrayRef<std::string> Parameters,
                                   ArrayRef<std::string> Results,
                                   const TargetSpec &Target, Worker &Host) {
  std::optional<Message> Reply =
      expectedToOptional(Host.run(FrameJob,
                                  {encodeTarget(Target), IR.str(), Name.str(),
                                   join(Parameters, " "), join(Results, " ")},
                                  JobSeconds));
  if (!Reply)
    return std::nullopt;
  return MIRFrame{parseLines((*Reply)[0]), parseLines((*Reply)[1]),
                  (*Reply)[2]};
}

static Expected<Message> opcodesJob(const Message &Request) {
  auto Parsed = ParsedMIR::parse(Request[1], decodeTarget(Request[0]));
  if (!Parsed)
    return Parsed.takeError();
  ArrayRef<std::string> Operations = ArrayRef(Request).drop_front(2);
  Message Opcodes;
  SmallPtrSet<const Instruction *, 32> Seen;
  // What is new since the last result is this instruction's, but for the code
  // of stores, which have no result.
  auto Note = [&](BitBuilder &B, const MachineInstr &MI, Register, Value *) {
    for (const Instruction &I : *B.GetInsertBlock())
      if (Seen.insert(&I).second && !isa<StoreInst>(I) &&
          is_contained(Operations, operationName(I)))
        Opcodes.push_back(operationName(MI).str());
  };
  for (const MachineFunction *MF : (*Parsed)->Functions) {
    std::unique_ptr<Module> Into = CloneModule(*(*Parsed)->IR);
    std::unique_ptr<Boundary> Edge = Convention::of(MF->getFunction(), *MF);
    if (!Edge || MF->getFunction().arg_empty())
      Edge = std::make_unique<InferredBoundary>(*MF, *Into);
    liftFunction(*MF, *Edge, *Into, {.OnResult = Note});
  }
  return Opcodes;
}
static const Job OpcodesJob("opcodes-lifted-to", opcodesJob);

std::vector<std::string> opcodesLiftedTo(ArrayRef<StringRef> Operations,
                                         const TestCase &Case,
                                         const TargetSpec &Target,
                                         Worker &Host) {
  Message Request{encodeTarget(Target), Case.Text};
  Request.insert(Request.end(), Operations.begin(), Operations.end());
  return expectedToOptional(Host.run(OpcodesJob, Request, JobSeconds))
      .value_or(Message());
}

} // namespace iselfuzz
