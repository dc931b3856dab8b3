#include "fuzzers/mir/CaseFunction.h"

#include "fuzzers/mir/Types.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

MIRTarget::MIRTarget(const TargetSpec &Spec)
    : Spec(Spec), Machine(createTargetMachine(Spec)),
      Layout(dataLayoutOf(Spec)),
      Word(LLT::scalar(Layout.getLargestLegalIntTypeSizeInBits() >= 64 ? 64
                                                                       : 32)),
      Pointers{pointer(0)} {
  for (const AddressSpace &Space : Spec.Semantics.AddressSpaces)
    if (Space.Number != 0)
      Pointers.push_back(pointer(Space.Number));
}

MIRTarget &MIRTarget::get(StringRef EncodedSpec) {
  thread_local StringMap<std::unique_ptr<MIRTarget>> Known;
  std::unique_ptr<MIRTarget> &Target = Known[EncodedSpec];
  if (!Target)
    Target = std::make_unique<MIRTarget>(decodeTarget(EncodedSpec));
  return *Target;
}

LLT MIRTarget::offsetType(LLT Pointer) const {
  return withWidth(Pointer, Layout.getIndexSizeInBits(
                                Pointer.getScalarType().getAddressSpace()));
}

/// The body is there because MIR needs a definition. It promises nothing.
static Function &defineStub(Module &M, const MIRTarget &Target,
                            FunctionType *Signature) {
  M.setTargetTriple(Target.Machine->getTargetTriple());
  M.setDataLayout(Target.Layout);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
  IRBuilder<> Stub(BasicBlock::Create(M.getContext(), "", F));
  Type *Result = Signature->getReturnType();
  Stub.CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
  return *F;
}

CaseFunction::CaseFunction(MIRTarget &Target, FunctionType *Signature)
    : Target(Target), M("", Signature->getContext()),
      MachineModule(Target.Machine.get()), F(defineStub(M, Target, Signature)),
      MF(MachineModule.getOrCreateMachineFunction(F)) {
  MachineBasicBlock *Entry = MF.CreateMachineBasicBlock();
  MF.push_back(Entry);
  Builder.setMF(MF);
  Builder.setMBB(*Entry);
  Lowering.Fn = &F;
  Lowering.MF = &MF;
}

bool CaseFunction::enter() {
  const CallLowering *Calls = MF.getSubtarget().getCallLowering();
  if (!Calls || Calls->fallBackToDAGISel(MF) ||
      !Calls->checkReturnTypeForCallConv(MF))
    return false;
  Lowering.CanLowerReturn = true;
  for (const Argument &Parameter : F.args())
    Parameters.push_back(MF.getRegInfo().createGenericVirtualRegister(
        getLLTForType(*Parameter.getType(), Target.Layout)));
  SmallVector<ArrayRef<Register>> Parts;
  for (const Register &Parameter : Parameters)
    Parts.emplace_back(Parameter);
  bool Lowered = Calls->lowerFormalArguments(Builder, F, Parts, Lowering);
  Builder.setMBB(MF.front());
  return Lowered;
}

bool CaseFunction::leave(Register Result) {
  const Value *Returned = cast<ReturnInst>(F.front().back()).getReturnValue();
  if (!MF.getSubtarget().getCallLowering()->lowerReturn(
          Builder, Returned, Returned ? ArrayRef(Result) : ArrayRef<Register>(),
          Lowering, Register()))
    return false;
  eraseDeadCode();
  MF.getRegInfo().freezeReservedRegs();
  return true;
}

void CaseFunction::eraseDeadCode() {
  for (MachineBasicBlock &Block : reverse(MF))
    for (MachineInstr &MI : make_early_inc_range(reverse(Block)))
      if (isTriviallyDead(MI, MF.getRegInfo()))
        MI.eraseFromParent();
}

bool CaseFunction::passesVerifier() const {
  return MF.verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false);
}

bool CaseFunction::hasOddType() const {
  const MachineRegisterInfo &Registers = MF.getRegInfo();
  return any_of(seq(Registers.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    LLT Ty = Registers.getType(Reg);
    return Ty.isValid() && isOddType(Ty) && !Registers.def_empty(Reg);
  });
}

/// Whether the parser works \p Key out for itself.
static bool isDerived(StringRef Key) {
  static constexpr StringLiteral Derived[] = {
      "alignment",   "noPhis",    "isSSA",     "noVRegs",
      "hasFakeUses", "registers", "frameInfo", "liveins"};
  return is_contained(Derived, Key);
}

/// LLVM prints "%1:_(s8), %2:_ = G_UDIVREM", where its parser wants both types.
static std::string withEveryResultTyped(StringRef Line) {
  auto [Results, Rest] = Line.split(":_ = ");
  if (Rest.empty())
    return Line.str();
  StringRef Type = Results.slice(Results.find('('), Results.find(')') + 1);
  return (Results + ":_" + Type + " = " + Rest).str();
}

/// Copies a YAML document without its needless keys and all that they hold.
static void printNeeded(raw_ostream &OS, StringRef Document) {
  auto [Header, Body] = Document.split("body:");
  // The default, which is printed all the same and which LLVM 16 cannot read.
  Header.consume_back("machineFunctionInfo:\n  amxProgModel:    None\n");
  size_t SkipBelow = StringRef::npos;
  for (StringRef Line : split(Header.rtrim(), '\n')) {
    size_t Indent = Line.find_first_not_of(' ');
    if (Indent > SkipBelow)
      continue;
    auto [Key, Value] = Line.ltrim().split(':');
    bool Skip = Indent == 0 && (isDerived(Key) || Value.trim() == "{}");
    SkipBelow = Skip ? Indent : StringRef::npos;
    if (!Skip)
      OS << Line << '\n';
  }
  OS << "body:";
  for (StringRef Line : split(Body.trim(), '\n'))
    if (!Line.trim().empty())
      OS << (Line == "|" ? " " : "") << withEveryResultTyped(Line) << '\n';
}

std::string CaseFunction::print(MIRStart Start) const {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Start == MIRStart::BeforeLegalizer)
    OS << "# iselfuzz: start-before=legalizer\n";

  std::string IR;
  raw_string_ostream(IR) << M;
  OS << "--- |\n";
  for (StringRef Line : split(IR, '\n'))
    if (!Line.empty())
      OS << "  " << Line << '\n';
  OS << "...\n";

  // The printer has no other switch than llc's flag.
  auto &Simplify = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("simplify-mir"));
  SaveAndRestore Simplified(Simplify.getValue(), true);
  std::string Document;
  raw_string_ostream DocumentOS(Document);
  printMIR(DocumentOS, MachineModule, MF);
  printNeeded(OS, Document);
  return Text;
}

} // namespace iselfuzz
