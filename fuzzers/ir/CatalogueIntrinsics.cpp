// Calls of intrinsics that are built from their rows of the catalogue alone. A
// type rule gives the types that an intrinsic is overloaded on, and LLVM's
// signature for it gives the operands.

#include "fuzzers/ir/RecipeTables.h"
#include "support/compat/IR.h"

namespace iselfuzz::irgen {

/// Nothing for the rules whose intrinsics need a recipe of their own.
static std::optional<TypeSet> subjectsOf(TypeRule Rule) {
  switch (Rule) {
  case TypeRule::Integer:
    return Ints.cheapUpTo(128);
  case TypeRule::Float:
    return Floats.cheapUpTo(256);
  case TypeRule::Vector:
  case TypeRule::Compress:
  case TypeRule::ExtractSubvector:
  case TypeRule::InsertSubvector:
  case TypeRule::LaneMask:
    return Numbers.vectors().cheapUpTo(256);
  case TypeRule::Interleave:
    return Numbers.vectors().cheapUpTo(128);
  case TypeRule::StepVector:
    return Ints.vectors().widths(8, 512);
  case TypeRule::CountLanes:
  case TypeRule::MaskedDivide:
    return Ints.vectors().cheapUpTo(256);
  case TypeRule::Prefetch:
    return Pointers.scalars();
  default:
    return std::nullopt;
  }
}

namespace {
struct Overload {
  SmallVector<Type *, 2> Types;
  /// For each operand that must be a constant.
  uint64_t Immediate = 0;
};
} // namespace

static Overload pickOverload(Draft &D, const Operation &Op, Type *Ty) {
  constexpr TypeSet Counters = Ints.scalars().widths(8, 128);
  unsigned Lanes = laneCount(Ty);
  auto VectorOf = [&](unsigned Count) {
    return VectorType::get(Ty->getScalarType(), Count, Ty->isScalableTy());
  };
  switch (Op.Rule) {
  case TypeRule::ExtractSubvector:
  case TypeRule::InsertSubvector: {
    unsigned Part = std::max(Lanes / D.Rng.pick({2, 2, 3, 4}), 1U);
    Overload Picked = {{Ty, VectorOf(Part)}, Part * D.Rng.below(Lanes / Part)};
    if (Ty->isScalableTy() && D.Rng.chance(0.5))
      Picked.Types[1] = FixedVectorType::get(Ty->getScalarType(),
                                             Part = D.Rng.pick({Part, Lanes}));
    Picked.Immediate = alignDown(Picked.Immediate, Part);
    if (Op.Rule == TypeRule::ExtractSubvector)
      std::swap(Picked.Types[0], Picked.Types[1]);
    return Picked;
  }
  case TypeRule::Interleave: // The name ends in the number of parts.
    return {{VectorOf(Lanes * (Op.IR.name().back() - '0'))}};
  case TypeRule::LaneMask:
    return {{CmpInst::makeCmpResultType(Ty), D.Types.pick(Counters)}};
  case TypeRule::CountLanes:
    return {{D.Types.pick(Counters),
             D.Rng.chance(0.7) ? CmpInst::makeCmpResultType(Ty) : Ty},
            D.dares(D.Knobs.PoisonFlag)};
  case TypeRule::Vector:
    return {{Ty}, D.Rng.below(Lanes)};
  case TypeRule::Prefetch:
    return {{Ty}, D.Rng.below(2)};
  default:
    return {{Ty}};
  }
}

void buildIntrinsic(Draft &D, const Operation &Op, Type *Subject) {
  Overload Picked = pickOverload(D, Op, Subject);
  Function *Callee = Intrinsic::getOrInsertDeclaration(
      &D.module(), Op.IR.IntrinsicID, Picked.Types);
  SmallVector<Value *, 4> Operands;
  for (const Argument &Parameter : Callee->args()) {
    Type *Ty = Parameter.getType();
    // The offset of a splice need be no constant, but most others give poison.
    bool IsOffset = Op.Rule == TypeRule::Vector && Ty->isIntegerTy() &&
                    !Callee->getReturnType()->isIntegerTy();
    if (Parameter.hasAttribute(Attribute::ImmArg) ||
        (IsOffset && D.Rng.chance(0.5)))
      Operands.push_back(ConstantInt::get(Ty, Picked.Immediate));
    else if (IsOffset)
      Operands.push_back(D.B.CreateAnd(D.variable(Ty), Picked.Immediate));
    else
      Operands.push_back(Operands.empty() ? D.variable(Ty) : D.operand(Ty));
  }
  Value *Result = D.B.CreateCall(Callee, Operands);
  if (auto *Members = dyn_cast<StructType>(Result->getType()))
    for (unsigned Member : seq(Members->getNumElements()))
      D.B.CreateExtractValue(Result, Member);
}

ArrayRef<Recipe> catalogueIntrinsics() {
  // The weight of a row that has a generic opcode is meant for MIR.
  constexpr double SharedWeight = 0.15;
  static const std::vector<Recipe> Table = [] {
    std::vector<Recipe> Rows;
    for (const Operation &Op : operations())
      if (std::optional<TypeSet> Subject = subjectsOf(Op.Rule);
          Subject && Op.IR.IntrinsicID && !Op.isIn(Family::Inexact))
        Rows.push_back({Op.IR.name(), Op.Generic ? SharedWeight : Op.Weight,
                        *Subject, &Op, Op.Since});
    return Rows;
  }();
  return Table;
}

} // namespace iselfuzz::irgen
