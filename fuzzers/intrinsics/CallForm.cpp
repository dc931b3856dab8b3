#include "fuzzers/intrinsics/CallForm.h"

#include "fuzzers/mir/CaseFunction.h"
#include "oracles/interp/Surroundings.h"
#include "support/Fork.h"
#include "support/Random.h"
#include "support/compat/IR.h"
#include "support/compat/Overloads.h"
#include "target/arch/Architecture.h"
#include "target/compile/Pipeline.h"
#include "target/edit/IREdits.h"
#include "target/ir/IRText.h"
#include "target/mir/LowLevelTypes.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz {

static const IntrinsicRules &rulesOf(const TargetSpec &Target) {
  return architectureOf(Triple(Target.TripleName)).Intrinsics;
}

static bool takesScalable(Intrinsic::ID ID, const IntrinsicRules &Rules) {
  return !Rules.ScalablePrefix.empty() &&
         Intrinsic::getBaseName(ID).starts_with(Rules.ScalablePrefix);
}

std::vector<Intrinsic::ID> candidateIntrinsics(const TargetSpec &Target) {
  std::string Prefix =
      ("llvm." +
       Triple::getArchTypePrefix(Triple(Target.TripleName).getArch()) + ".")
          .str();
  const IntrinsicRules &Rules = rulesOf(Target);
  std::vector<Intrinsic::ID> IDs;
  for (Intrinsic::ID ID = 1; ID < Intrinsic::num_intrinsics; ++ID)
    if (Intrinsic::getBaseName(ID).starts_with(Prefix) &&
        (!Target.Semantics.VScales.empty() || !takesScalable(ID, Rules)))
      IDs.push_back(ID);
  return IDs;
}

namespace {
/// Builds the calls of one intrinsic. It runs target code.
class CallBuilder {
public:
  CallBuilder(const TargetSpec &Target, Intrinsic::ID ID);

  CallForm draw(Random &Rng) const;
  /// The text of a LegalCall, or "" if the form is plainly wrong.
  std::string build(const CallForm &Form);

private:
  bool isLegal(Type *Ty) const;
  VectorType *kinOf(VectorType *Main, uint64_t Choice) const;
  Type *typeFor(size_t Slot, VectorType *Main, const CallForm &Form);
  Constant *immediate(Type *Ty, Random &Rng) const;

  const TargetSpec &Target;
  const IntrinsicRules &Rules;
  const Intrinsic::ID ID;
  LLVMContext Context;
  const TargetLowering *Lowering = nullptr;
  /// What each free type must be.
  SmallVector<OverloadRule> Slots;
  /// Those that are legal, and no masks.
  SmallVector<VectorType *> Vectors;
};
} // namespace

CallBuilder::CallBuilder(const TargetSpec &Target, Intrinsic::ID ID)
    : Target(Target), Rules(rulesOf(Target)), ID(ID) {
  Module M("", Context);
  Function &Any =
      defineStub(M, "f", FunctionType::get(Type::getVoidTy(Context), false));
  Lowering = MIRTarget::get(Target)
                 .Machine->getSubtargetImpl(Any)
                 ->getTargetLowering();
  for (MVT Each : MVT::vector_valuetypes())
    if (Lowering->isTypeLegal(Each) && Each.getScalarType() != MVT::i1 &&
        Each.isScalableVector() == takesScalable(ID, Rules))
      if (auto *Vector = dyn_cast<VectorType>(EVT(Each).getTypeForEVT(Context)))
        Vectors.push_back(Vector);

  SmallVector<TypeDescriptor> Signature;
  Intrinsic::getIntrinsicInfoTableEntries(ID, Signature);
  for (const TypeDescriptor &Part : Signature)
    if (std::optional<OverloadRule> Rule = overloadRule(Part))
      Slots.push_back(*Rule);
}

bool CallBuilder::isLegal(Type *Ty) const {
  if (Ty->isStructTy() || Ty->isFunctionTy())
    return all_of(Ty->subtypes(), [&](Type *Part) { return isLegal(Part); });
  if (Ty->isVectorTy())
    return Lowering->isTypeLegal(EVT::getEVT(Ty, /*HandleUnknown=*/true));
  return Ty->getScalarSizeInBits() <= 64;
}

/// One with as many lanes as \p Main or as many bits, and often both.
VectorType *CallBuilder::kinOf(VectorType *Main, uint64_t Choice) const {
  Random Rng(Choice);
  unsigned Width = Main->getScalarSizeInBits();
  unsigned KinWidth = Width * Rng.pick({2, 2, 2, 2, 4, 4, 8, 8, 1, 16}) / 4;
  bool IsFloat =
      Main->isFPOrFPVectorTy() != (KinWidth == Width || Rng.chance(0.25));
  bool KeepsLanes = Rng.chance(0.6), IsOfOtherSize = Rng.chance(0.08);
  for (VectorType *Each : Vectors)
    if (IsOfOtherSize
            ? Each->getElementType() == Main->getElementType() &&
                  Each != Main &&
                  Each->getPrimitiveSizeInBits().getKnownMinValue() == 64
            : Each->getScalarSizeInBits() == KinWidth &&
                  Each->isFPOrFPVectorTy() == IsFloat &&
                  (KeepsLanes
                       ? Each->getElementCount() == Main->getElementCount()
                       : Each->getPrimitiveSizeInBits() ==
                             Main->getPrimitiveSizeInBits()))
      return Each;
  return Main;
}

/// Null if the form's choice is not of the slot's kind.
Type *CallBuilder::typeFor(size_t Slot, VectorType *Main,
                           const CallForm &Form) {
  Type *Word = IntegerType::get(Context, bitsOf(MIRTarget::get(Target).Word));
  auto [Lane, Shape] = Slots[Slot];
  if (Lane == OverloadRule::Pointer)
    return Shape == OverloadRule::Vector ? nullptr
                                         : PointerType::getUnqual(Context);
  if (unsigned Fields = Rules.TupleFields(Intrinsic::getBaseName(ID));
      Fields && Slot == 0 && Main)
    return TargetExtType::get(
        Context, "riscv.vector.tuple",
        ScalableVectorType::get(
            Type::getInt8Ty(Context),
            Main->getPrimitiveSizeInBits().getKnownMinValue() / 8),
        Fields);
  SmallVector<Type *> Choices = {Word, Word, Type::getInt32Ty(Context)};
  if (Main) {
    VectorType *Kin = kinOf(Main, Form.Kin);
    Choices.append({Main, Main, Main, Main, Kin, Kin, Main->getElementType(),
                    Main->getElementType(), Kin->getElementType(),
                    CmpInst::makeCmpResultType(Main)});
  }
  Type *Ty = Choices[Form.Types[Slot] % Choices.size()];
  bool Fits = (Lane == OverloadRule::AnyLane ||
               (Lane == OverloadRule::Float) == Ty->isFPOrFPVectorTy()) &&
              (Shape == OverloadRule::AnyShape ||
               (Shape == OverloadRule::Vector) == Ty->isVectorTy());
  return Fits ? Ty : nullptr;
}

Constant *CallBuilder::immediate(Type *Ty, Random &Rng) const {
  uint64_t Number = Rng.chance(0.5) ? Rng.below(4)
                    : Rng.chance(0.7)
                        ? Rng.below(Rng.pick({8, 16, 32, 64, 256}))
                        : Rng.pick({8, 16, 31, 31, 32, 90, 180, 270});
  return ConstantInt::get(Ty, APInt(64, Number % (Rules.MaxImmediate + 1))
                                  .zextOrTrunc(Ty->getScalarSizeInBits()));
}

CallForm CallBuilder::draw(Random &Rng) const {
  CallForm Form{Rng.next(), Rng.next(), {}, Rng.next()};
  while (Form.Types.size() < Slots.size())
    Form.Types.push_back(Rng.next());
  return Form;
}

bool canDeriveTypes(Intrinsic::ID ID, ArrayRef<Type *> Overloads) {
  SmallVector<TypeDescriptor> Signature;
  Intrinsic::getIntrinsicInfoTableEntries(ID, Signature);
  return all_of(Signature, [&](const TypeDescriptor &Part) {
    auto From = [&] { return Overloads[overloadIndex(Part)]; };
    auto Lanes = [&](unsigned Least, unsigned Most) {
      unsigned Width = From()->getScalarSizeInBits();
      return (From()->isVectorTy() || From()->isIntegerTy()) &&
             Width >= Least && Width <= Most;
    };
    switch (Part.Kind) {
    case derived::Extended:
      return Lanes(8, 32) && From()->isIntOrIntVectorTy();
    case derived::Truncated:
      return Lanes(From()->isFPOrFPVectorTy() ? 32 : 16, 64);
    case derived::Halved:
      return From()->isVectorTy() &&
             Lanes(From()->isFPOrFPVectorTy() ? 32 : 16, 64);
    case derived::Quartered:
      return From()->isVectorTy() &&
             Lanes(From()->isFPOrFPVectorTy() ? 64 : 32, 64);
    case derived::Element:
    case TypeDescriptor::VecOfBitcastsToInt:
      return From()->isVectorTy();
    default:
      return true;
    }
  });
}

std::string CallBuilder::build(const CallForm &Form) {
  VectorType *Main =
      Vectors.empty() ? nullptr : Vectors[Form.Main % Vectors.size()];
  SmallVector<Type *> Overloads;
  for (size_t Slot : seq(Slots.size()))
    if (!Overloads.emplace_back(typeFor(Slot, Main, Form)))
      return "";
  if (!canDeriveTypes(ID, Overloads))
    return "";
  Module M("", Context);
  setTarget(M, Target);
  FunctionType *Signature = Intrinsic::getType(Context, ID, Overloads);
  if (!isLegal(Signature))
    return "";
  Function *F =
      Function::Create(Signature, GlobalValue::ExternalLinkage, "f", M);
  IRBuilder<> B(BasicBlock::Create(Context, "", F));
  CallInst *Call =
      B.CreateCall(Intrinsic::getOrInsertDeclaration(&M, ID, Overloads),
                   to_vector_of<Value *>(make_pointer_range(F->args())));
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  if (!isLoneCall(*Call))
    return "";
  Random Rng(Form.Immediates);
  for (Use &Operand : Call->args())
    if (isImmediate(Operand) && Operand->getType()->isIntOrIntVectorTy())
      Operand = immediate(Operand->getType(), Rng);
  bool HasVector = any_of(Signature->subtypes(), [](Type *Ty) {
    return !Ty->isIntegerTy() && !Ty->isFloatingPointTy();
  });
  return Rules.Complete(*Call, HasVector ? Main : nullptr) ? printIR(M) : "";
}

namespace {
struct Search {
  TargetSpec Target;
  Intrinsic::ID ID;
  uint64_t Seed;
  std::optional<CallForm> Known;
};
} // namespace

static std::optional<std::string>
compile(StringRef Text, const TargetSpec &Target, bool Assembly) {
  auto Result = expectedToOptional(compileInProcess(
      {CaseKind::IR, Text.str()},
      {Target, 1, Selector::DAG, CompileMode::Quick, Assembly}));
  return Result && !Result->Failure ? std::optional(Result->Output)
                                    : std::nullopt;
}

bool compilesAndAssembles(StringRef Text, const TargetSpec &Target) {
  std::optional<std::string> Assembly = compile(Text, Target, true);
  if (!Assembly)
    return false;
  LLVMContext Context;
  Module M("", Context);
  M.setModuleInlineAsm(*Assembly);
  return compile(printIR(M), Target, false).has_value();
}

static Expected<std::optional<LegalCall>> searchInWorker(const Search &Asked) {
  constexpr unsigned MaxDraws = 1500;
  constexpr double TrialSeconds = 0.1;
  unsigned TrialsLeft = Asked.Known ? 3 : 24;
  CallBuilder Builder(Asked.Target, Asked.ID);
  // The copies then find the pipelines made.
  for (bool Assembly : {true, false})
    compile("define void @f() { ret void }", Asked.Target, Assembly);
  Random Rng(Asked.Seed);
  StringSet<> Tried{""};
  for (unsigned Draw = 0; Draw < (Asked.Known ? 40 : MaxDraws) && TrialsLeft;
       ++Draw) {
    CallForm Form = Builder.draw(Rng);
    if (Asked.Known) {
      Form.Kin = Asked.Known->Kin;
      Form.Main = Asked.Seed;
      for (auto [New, Old] : zip_equal(Form.Types, Asked.Known->Types))
        New = Rng.chance(0.25) ? New : Old;
      if (TrialsLeft == 1)
        Form.Main = Asked.Known->Main;
    }
    std::string Text = Builder.build(Form);
    if (!Tried.insert(Text).second)
      continue;
    if (succeedsInCopy([&] { return compilesAndAssembles(Text, Asked.Target); },
                       TrialSeconds))
      return LegalCall{std::move(Form), std::move(Text)};
    --TrialsLeft;
  }
  return std::nullopt;
}
static const Job SearchJob("find-legal-call", searchInWorker);

Expected<std::optional<LegalCall>>
findLegalCall(const TargetSpec &Target, Intrinsic::ID ID, uint64_t Seed,
              const std::optional<CallForm> &Known, Worker &Host) {
  std::optional<LegalCall> Found;
  if (Error Failure = handleErrors(
          Host.run(SearchJob, {Target, ID, Seed, Known}, /*CpuSeconds=*/5)
              .moveInto(Found),
          [](const WorkerDeath &) {}))
    return Failure;
  return Found;
}

} // namespace iselfuzz
