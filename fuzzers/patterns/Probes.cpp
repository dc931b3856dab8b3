#include "fuzzers/patterns/Probes.h"

#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/Predication.h"
#include "fuzzers/ir/Scalable.h"
#include "fuzzers/ir/Steps.h"
#include "fuzzers/patterns/Signatures.h"
#include "target/patterns/Trials.h"

#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::patterns {

using namespace irgen;
using I = Instruction;

namespace {
class ProbeMaker {
public:
  ProbeMaker(Type *Main, const Workshop &Shop) : Main(Main), Shop(Shop) {}

  void addRecipes();
  void addLanewise();
  void addComparisons();
  void addFused(Type *Source);
  void addHalvings();
  void addConversions();
  void addMoves();
  void addShuffles();
  void addCalls(Intrinsic::ID ID);

  std::vector<std::unique_ptr<Module>> Probes;

private:
  /// Returns the result, or null for the last instruction's.
  using Builder = function_ref<Value *(Draft &)>;
  void add(Builder Build);
  /// On scalable vectors, adds the form with llvm.vp.* too.
  void addBothForms(Builder Build);
  bool isFit(const Module &Probe) const;
  void addShuffle(function_ref<int(unsigned Lane)> Source,
                  bool WithZeros = false);

  Type *const Main;
  const Workshop &Shop;
  Random Rng{0};
};
} // namespace

bool ProbeMaker::isFit(const Module &Probe) const {
  const Function &Body = bodyOf(Probe);
  auto IsPlain = [&](Type *Ty) {
    return Ty->isVectorTy()
               ? Shop.isLegal(Ty) ||
                     (Ty->isIntOrIntVectorTy(1) && !Ty->isScalableTy())
               : Shop.isLegal(Ty) || Ty->isVoidTy() || Ty->isPointerTy() ||
                     (Ty->isSingleValueType() && isNative(Ty) &&
                      Ty->getScalarSizeInBits() <= 64);
  };
  return Body.size() == 1 && Body.arg_size() < ProbeSlot::Result &&
         Probe.global_empty() &&
         all_of(Body.getFunctionType()->subtypes(), IsPlain) &&
         all_of(
             Probe,
             [&](const Function &F) {
               return &F == &Body || F.isIntrinsic();
             }) &&
         none_of(
             Body.front(),
             [](const Instruction &Each) {
               return isa<AllocaInst>(Each) || needsUnrolling(Each);
             }) &&
         Shop.Allowed.excess(Probe).empty();
}

void ProbeMaker::add(Builder Build) {
  Sketch Probe(Shop, Rng);
  Value *Result = Build(Probe.D);
  BasicBlock &Block = *Probe.D.B.GetInsertBlock();
  if (!Result && Block.empty())
    return;
  if (std::unique_ptr<Module> Made =
          Probe.finish(Result ? Result : &Block.back());
      isFit(*Made))
    Probes.push_back(std::move(Made));
}

void ProbeMaker::addBothForms(Builder Build) {
  add(Build);
  if (!Main->isScalableTy() || !Shop.HasExtras)
    return;
  add([&](Draft &D) -> Value * {
    Build(D);
    predicateRecent(D);
    // A pattern can put any mask in the place of a parameter.
    Value *Mask = nullptr;
    Instruction *Last = nullptr;
    for (Instruction &Each : *D.B.GetInsertBlock()) {
      auto *Call = dyn_cast<VPIntrinsic>(&Each);
      if (Call && Call->getIntrinsicID() == Intrinsic::vp_merge)
        break;
      Last = &Each;
      if (Value *Old = Call ? Call->getMaskParam() : nullptr) {
        Mask = Mask ? Mask : D.addParameter(Old->getType());
        Call->setMaskParam(Mask);
      }
    }
    return Last;
  });
}

void ProbeMaker::addRecipes() {
  SmallVector<ArrayRef<Recipe>> Tables = {
      basicOperations(), catalogueIntrinsics(), integerIdioms(), floatIdioms(),
      vectorIdioms(),    memoryOperations(),    memoryIdioms()};
  if (Main->isScalableTy())
    Tables.push_back(scalableOperations());
  for (ArrayRef<Recipe> Table : Tables)
    for (const Recipe &Each : Table)
      if (Each.Since <= Shop.Knobs.LLVMVersion && Each.Subject.admits(Main))
        add([&](Draft &D) {
          emitOperation(D, Each, Main, /*NearMiss=*/false);
          return nullptr;
        });
}

void ProbeMaker::addLanewise() {
  using enum TypeRule;
  bool IsFloat = Main->isFPOrFPVectorTy();
  for (const Operation &Op : operations()) {
    bool Reduces = is_contained({Reduce, FloatReduce, OrderedReduce}, Op.Rule);
    if (!Op.IR || Op.usesFloats() != IsFloat || Op.isIn(Family::Inexact) ||
        Op.Since > Shop.Knobs.LLVMVersion ||
        Op.Generic == TargetOpcode::G_FMODF ||
        (Main->isIntOrIntVectorTy(1) && !Reduces &&
         !Instruction::isBitwiseLogicOp(Op.IR.Opcode)) ||
        (Main->isScalableTy() && (Op.Node == ISD::VECREDUCE_MUL)) ||
        (Op.Rule == ByteSwap && Main->getScalarSizeInBits() % 16) ||
        !(Reduces ? Main->isVectorTy()
                  : is_contained({Integer, ByteSwap, Divide, Shift, Rotate,
                                  Count, Float, CopySign},
                                 Op.Rule)))
      continue;
    for (bool WithConstant : {false, true}) {
      if (WithConstant && Op.Rule != Shift && Op.Rule != Rotate)
        continue;
      addBothForms([&](Draft &D) -> Value * {
        SmallVector<Type *> Types(Op.IR.Opcode == I::FNeg ? 1 : 2, Main);
        if (Op.IR.IntrinsicID)
          Types = to_vector(
              Intrinsic::getType(Shop.Context, Op.IR.IntrinsicID, Main)
                  ->params());
        SmallVector<Value *> Operands;
        for (Type *Ty : Types)
          Operands.push_back(Ty != Main && Ty->isIntegerTy(1)
                                 ? cast<Value>(D.B.getFalse())
                                 : D.addParameter(Ty));
        if (Op.Rule == Rotate && Rng.chance(0.5))
          Operands[1] = Operands[0];
        if (WithConstant)
          Operands.back() = ConstantInt::get(
              Main, pickShiftAmount(Main->getScalarSizeInBits(), Rng));
        Value *Result = Op.IR.Opcode ? D.B.CreateNAryOp(Op.IR.Opcode, Operands)
                                     : D.B.CreateIntrinsic(Op.IR.IntrinsicID,
                                                           {Main}, Operands);
        guard(D, *cast<Instruction>(Result), /*ConstantsOnly=*/true);
        if (Op.Rule == FloatReduce)
          cast<Instruction>(Result)->setHasAllowReassoc(true);
        return Result;
      });
    }
  }
}

void ProbeMaker::addComparisons() {
  bool IsFloat = Main->isFPOrFPVectorTy();
  unsigned First = IsFloat ? CmpInst::FCMP_OEQ : CmpInst::FIRST_ICMP_PREDICATE;
  unsigned Last = IsFloat ? CmpInst::FCMP_UNE : CmpInst::LAST_ICMP_PREDICATE;
  for (unsigned Condition : seq_inclusive(First, Last))
    for (bool WithZero : {false, true})
      addBothForms([&](Draft &D) {
        Value *Left = D.addParameter(Main);
        Value *Holds =
            D.B.CreateCmp(static_cast<CmpInst::Predicate>(Condition), Left,
                          WithZero ? cast<Value>(Constant::getNullValue(Main))
                                   : D.addParameter(Main));
        // That gives the condition codes that leave NaNs open.
        if (IsFloat && Condition >= CmpInst::FCMP_UEQ && Rng.chance(0.5))
          cast<Instruction>(Holds)->setHasNoNaNs(true);
        if (Shop.isLegal(Holds->getType()))
          return Holds;
        if (auto *Vector = dyn_cast<VectorType>(Main))
          return D.B.CreateSExt(Holds, VectorType::getInteger(Vector));
        Value *Then = D.addParameter(Main);
        return D.B.CreateSelect(Holds, Then, D.addParameter(Main));
      });
}

/// Operations on Main, some of whose operands are extended from \p Source.
void ProbeMaker::addFused(Type *Source) {
  bool IsFloat = Main->isFPOrFPVectorTy();
  using Casts = std::pair<I::CastOps, I::CastOps>;
  SmallVector<Casts> Extensions = {{I::FPExt, I::FPExt}};
  SmallVector<I::BinaryOps> Opcodes = {I::FAdd, I::FSub, I::FMul};
  if (!IsFloat) {
    Extensions = {{I::SExt, I::SExt}, {I::ZExt, I::ZExt}, {I::SExt, I::ZExt}};
    Opcodes = {I::Add, I::Sub, I::Mul, I::Shl};
  }
  auto Widened = [&](Draft &D, I::CastOps How) {
    return D.B.CreateCast(How, D.addParameter(Source), Main);
  };
  for (Casts How : Extensions) {
    for (I::BinaryOps Opcode : Opcodes)
      for (bool BothAreNarrow : {true, false})
        if (Source != Main)
          addBothForms([&](Draft &D) {
            Value *Left =
                BothAreNarrow ? Widened(D, How.first) : D.addParameter(Main);
            return D.B.CreateBinOp(Opcode, Left, Widened(D, How.second));
          });
    for (unsigned Negated : seq(IsFloat ? 4 : 2))
      addBothForms([&](Draft &D) -> Value * {
        Value *Left = Widened(D, How.first), *Right = Widened(D, How.second);
        Value *Sum = D.addParameter(Main);
        if (!IsFloat)
          return D.B.CreateBinOp(Negated ? I::Sub : I::Add, Sum,
                                 D.B.CreateMul(Left, Right));
        Left = Negated & 1 ? D.B.CreateFNeg(Left) : Left;
        Sum = Negated & 2 ? D.B.CreateFNeg(Sum) : Sum;
        return D.B.CreateIntrinsic(Intrinsic::fma, {Main}, {Left, Right, Sum});
      });
  }
}

/// IR has no word for these, and spells them in lanes of twice the width.
void ProbeMaker::addHalvings() {
  unsigned Width = Main->getScalarSizeInBits();
  if (!Main->isIntOrIntVectorTy() || Width < 8 || Width > 64)
    return;
  Type *Wide = Main->getWithNewBitWidth(2 * Width);
  for (bool IsSigned : {false, true})
    for (I::BinaryOps Opcode : {I::Add, I::Sub, I::Mul})
      for (bool RoundsUp : {false, true})
        if (!RoundsUp || Opcode == I::Add)
          addBothForms([&](Draft &D) {
            Value *Left =
                D.B.CreateIntCast(D.addParameter(Main), Wide, IsSigned);
            Value *Right =
                D.B.CreateIntCast(D.addParameter(Main), Wide, IsSigned);
            Value *Exact = D.B.CreateBinOp(Opcode, Left, Right);
            if (RoundsUp)
              Exact = D.B.CreateAdd(Exact, ConstantInt::get(Wide, 1));
            return D.B.CreateTrunc(
                Opcode == I::Sub
                    ? D.B.CreateBinaryIntrinsic(Intrinsic::abs, Exact,
                                                D.B.getFalse())
                    : D.B.CreateLShr(Exact, Opcode == I::Mul ? Width : 1),
                Main);
          });
}

void ProbeMaker::addConversions() {
  for (Type *Other : Shop.LegalTypes) {
    for (auto [From, To] : {std::pair(Other, Main), std::pair(Main, Other)})
      for (I::CastOps Opcode :
           {I::Trunc, I::ZExt, I::SExt, I::FPToUI, I::FPToSI, I::UIToFP,
            I::SIToFP, I::FPTrunc, I::FPExt}) {
        if (!CastInst::castIsValid(Opcode, From, To))
          continue;
        addBothForms([&](Draft &D) {
          return D.B.CreateCast(Opcode, D.addParameter(From), To);
        });
        if ((Opcode != I::FPToSI && Opcode != I::FPToUI) || To != Main ||
            To->isIntOrIntVectorTy(1))
          continue;
        // Machines saturate, and round as they are told.
        add([&](Draft &D) {
          return D.B.CreateIntrinsic(Opcode == I::FPToSI
                                         ? Intrinsic::fptosi_sat
                                         : Intrinsic::fptoui_sat,
                                     {To, From}, {D.addParameter(From)});
        });
        for (Intrinsic::ID Rounding : {Intrinsic::floor, Intrinsic::rint})
          add([&](Draft &D) {
            return D.B.CreateCast(
                Opcode,
                D.B.CreateUnaryIntrinsic(Rounding, D.addParameter(From)), To);
          });
      }
    if (Other == Main ||
        (2 * Other->getScalarSizeInBits() == Main->getScalarSizeInBits() &&
         CastInst::castIsValid(Main->isFPOrFPVectorTy() ? I::FPExt : I::SExt,
                               Other, Main)))
      addFused(Other);
  }
}

void ProbeMaker::addMoves() {
  add([&](Draft &) { return Constant::getAllOnesValue(Main); });
  add([&](Draft &) { return Constant::getNullValue(Main); });
  Type *Mask = CmpInst::makeCmpResultType(Main), *Lane = Main->getScalarType();
  addBothForms([&](Draft &D) {
    Value *Holds = D.addParameter(Mask), *Then = D.addParameter(Main);
    return D.B.CreateSelect(Holds, Then, D.addParameter(Main));
  });
  auto *Vector = dyn_cast<VectorType>(Main);
  if (!Vector)
    return;
  for (bool IsLoaded : {false, true}) {
    auto Scalar = [&](Draft &D) -> Value * {
      if (IsLoaded && isByteSized(Lane))
        return D.B.CreateLoad(Lane, D.addParameter(D.B.getPtrTy()));
      return D.addParameter(Lane);
    };
    add([&](Draft &D) {
      return D.B.CreateVectorSplat(Vector->getElementCount(), Scalar(D));
    });
    add([&](Draft &D) {
      return D.B.CreateInsertElement(Constant::getNullValue(Main), Scalar(D),
                                     uint64_t{0});
    });
    for (uint64_t Index : {0U, laneCount(Main) - 1})
      add([&](Draft &D) {
        Value *Inserted = Scalar(D);
        return D.B.CreateInsertElement(D.addParameter(Main), Inserted, Index);
      });
  }
  for (uint64_t Index : {0U, laneCount(Main) - 1})
    add([&](Draft &D) {
      return D.B.CreateExtractElement(D.addParameter(Main), Index);
    });
  if (Main->isScalableTy() && Shop.HasExtras)
    add([&](Draft &D) {
      Value *Then = D.addParameter(Main), *Else = D.addParameter(Main);
      Predicate{D.addParameter(Mask), drawPredicate(D, Main).Length}.merge(
          D, Then, Else);
      return nullptr;
    });
  // A loaded vector that is repeated to fill a longer one.
  for (unsigned Part = 2;
       !Main->isScalableTy() && isByteSized(Main) && Part < laneCount(Main);
       Part *= 2)
    add([&](Draft &D) {
      auto Lanes =
          to_vector(map_range(seq<int>(laneCount(Main)),
                              [&](int Each) -> int { return Each % Part; }));
      return D.B.CreateShuffleVector(
          D.B.CreateLoad(FixedVectorType::get(Lane, Part),
                         D.addParameter(D.B.getPtrTy())),
          Lanes);
    });
}

void ProbeMaker::addShuffle(function_ref<int(unsigned)> Source,
                            bool WithZeros) {
  add([&](Draft &D) {
    SmallVector<int> Lanes;
    for (unsigned Lane : seq(laneCount(Main)))
      Lanes.push_back(Source(Lane));
    Value *First = D.addParameter(Main);
    return D.B.CreateShuffleVector(
        First,
        WithZeros ? cast<Value>(Constant::getNullValue(Main))
                  : D.addParameter(Main),
        Lanes);
  });
}

/// Machines do the same within each group of lanes, of whatever size.
void ProbeMaker::addShuffles() {
  if (!isa<FixedVectorType>(Main) || !isPowerOf2_32(laneCount(Main)))
    return;
  const unsigned Count = laneCount(Main);
  for (unsigned Group = 2; Group <= Count; Group *= 2) {
    auto InGroups = [&](auto Source, bool WithZeros = false) {
      addShuffle(
          [&](unsigned Lane) {
            unsigned From = Source(Lane % Group) % (2 * Group);
            return Lane - Lane % Group + From % Group + From / Group * Count;
          },
          WithZeros);
    };
    InGroups([&](unsigned Lane) { return Group - 1 - Lane; });
    for (unsigned Odd : {0, 1}) {
      InGroups([&](unsigned) { return Odd; });
      InGroups([&](unsigned Lane) { return 2 * Lane + Odd; });
      InGroups([&](unsigned Lane) {
        return (Lane + Odd * Group) / 2 + Lane % 2 * Group;
      });
      InGroups([&](unsigned Lane) { return Lane + 1; }, Odd);
      InGroups([&](unsigned Lane) { return Lane - 1; }, Odd);
      InGroups([&](unsigned Lane) { return Lane ? Lane + Group : 0; }, Odd);
      InGroups([&](unsigned Lane) {
        return Lane % (Group / 2) + Odd * Group / 2 +
               Lane / (Group / 2) * Group;
      });
    }
    SmallVector<unsigned> Drawn;
    while (Drawn.size() < Group)
      Drawn.push_back(Rng.below(2 * Group));
    InGroups([&](unsigned Lane) { return Drawn[Lane]; });
    InGroups([&](unsigned Lane) { return Drawn[Lane] % Group; });
    InGroups([&](unsigned Lane) {
      return Drawn[Lane] % Group + 2 * Lane / Group * Group;
    });
    InGroups([&](unsigned Lane) { return Lane + Drawn[Lane] / Group * Group; });
  }
}

void ProbeMaker::addCalls(Intrinsic::ID ID) {
  SmallVector<Type *> Kin = {Main};
  for (Type *Other : Shop.LegalTypes)
    if (Main->isVectorTy() && Other->isVectorTy() &&
        !Other->isIntOrIntVectorTy(1) &&
        Other->getPrimitiveSizeInBits() == Main->getPrimitiveSizeInBits())
      Kin.push_back(Other);
  SmallVector<Type *> Candidates = withRelatives(Main, Shop);
  append_range(Candidates, drop_begin(Kin));
  auto Misfit = [&](FunctionType *Signature) -> std::optional<unsigned> {
    Type *Result = Signature->getReturnType();
    // The type legalizer may loop on a call that the processor lacks.
    if (any_of(Signature->params(), [&](Type *Ty) {
          return Ty == Main->getScalarType() && Ty->isIntegerTy() &&
                 !Shop.isLegal(Ty);
        }))
      return std::nullopt;
    // No machine loads or stores masks as it does data.
    if (Main->isIntOrIntVectorTy(1) &&
        any_of(Signature->params(), std::mem_fn(&Type::isPointerTy)))
      return std::nullopt;
    if (Result != Main &&
        ((Result->isVectorTy() && !Result->isIntOrIntVectorTy(1)) ||
         !Main->isVectorTy() || !is_contained(Signature->params(), Main)))
      return std::nullopt;
    return count_if(Signature->subtypes(), [&](Type *Ty) {
      return Ty->getScalarType() != Main->getScalarType() &&
             !Ty->isIntOrIntVectorTy(1);
    });
  };
  // The last immediate often chooses a rounding, and with it the node.
  for (uint64_t Last : {4, 8, 1}) {
    unsigned Most = intrinsicRules(Shop).MaxImmediate;
    auto Immediate = [&](unsigned) { return std::min<uint64_t>(Last, Most); };
    std::optional<ModelCall> Model = findCall(
        {ID, Candidates, Misfit, Immediate, /*MaxSignatures=*/40}, Shop, Rng);
    if (!Model)
      return;
    const CallInst &Like = *Model->Call;
    auto MayBeMask = [&](const Use &Operand) {
      Type *Ty = Operand->getType();
      return !isa<Constant>(Operand) &&
             (Ty->isIntOrIntVectorTy(1) ||
              (Ty->isIntegerTy() && isa<FixedVectorType>(Main)));
    };
    for (bool IsUnmasked : {false, true})
      if (!IsUnmasked || any_of(Like.args(), MayBeMask))
        add([&](Draft &D) {
          SmallVector<Value *> Operands;
          for (const Use &Operand : Like.args())
            Operands.push_back(
                isa<Constant>(Operand) ? Operand.get()
                : IsUnmasked && MayBeMask(Operand)
                    ? Constant::getAllOnesValue(Operand->getType())
                    : keepNearby(D, Like, Operands.size(),
                                 D.addParameter(Operand->getType())));
          return D.B.CreateCall(
              D.module().getOrInsertFunction(
                  Like.getCalledFunction()->getName(), Like.getFunctionType()),
              Operands);
        });
    if (none_of(Like.args(),
                [](const Use &Operand) { return isa<Constant>(Operand); }))
      return;
  }
}

std::vector<std::unique_ptr<Module>>
probesFor(Type *Main, ArrayRef<Intrinsic::ID> Intrinsics,
          const Workshop &Shop) {
  ProbeMaker Maker(Main, Shop);
  Maker.addMoves();
  Maker.addLanewise();
  Maker.addHalvings();
  Maker.addConversions();
  Maker.addShuffles();
  // Arithmetic on masks is only ever expanded.
  if (!Main->isIntOrIntVectorTy(1)) {
    Maker.addComparisons();
    Maker.addRecipes();
  }
  for (Intrinsic::ID ID : Intrinsics)
    Maker.addCalls(ID);
  return std::move(Maker.Probes);
}

} // namespace iselfuzz::patterns
