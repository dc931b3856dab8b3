// Passes that change one type for another throughout an IR function.

#include "triage/reduce/Passes.h"
#include "triage/reduce/SimplerTypes.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/ir/Retyping.h"

namespace iselfuzz {

static void retype(IRCase &Case, const Retyping &Change) {
  Change.applyToBody(*Case.Entry);
  Case.changeSignature(Change.convert(Case.Entry->getReturnType()),
                       Case.parameters());
  if (Case.Input)
    for (RefValue &Given : Case.Input->Arguments)
      Given = Change.convert(Given);
}

void dropLanes(IRCase &Case, Picker &Pick) {
  SetVector<unsigned> Lengths;
  for (Type *Ty : typesOf(*Case.Entry))
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
      Lengths.insert(Vector->getNumElements());
  for (unsigned Old : Lengths)
    for (unsigned New : simplerLaneCounts(Old)) {
      // Only a miscompile is likely to care which lanes stay.
      constexpr unsigned MaxWindows = 4;
      unsigned Stride =
          Case.Input ? std::max({New, Old / MaxWindows, 1U}) : Old;
      for (unsigned First = 0; First < Old; First += Stride)
        if (Pick())
          return retype(Case,
                        {.OldLanes = Old, .NewLanes = New, .FirstLane = First});
    }
}

static SmallVector<Type *> simplerScalars(Type *Old) {
  LLVMContext &Context = Old->getContext();
  SmallVector<Type *> Simpler;
  if (Old->isIntegerTy())
    for (unsigned Width : simplerWidths(Old->getIntegerBitWidth()))
      Simpler.push_back(IntegerType::get(Context, Width));
  if (Old->isFloatingPointTy()) {
    Simpler = {Type::getFloatTy(Context), Type::getDoubleTy(Context)};
    Simpler.erase(find(Simpler, Old), Simpler.end());
  }
  return Simpler;
}

void simplifyScalarTypes(IRCase &Case, Picker &Pick) {
  SetVector<Type *> Scalars;
  for (Type *Ty : typesOf(*Case.Entry))
    Scalars.insert(Ty->getScalarType());
  for (Type *Old : Scalars)
    for (Type *New : simplerScalars(Old))
      if (Pick())
        return retype(Case, {.OldScalar = Old, .NewScalar = New});
}

} // namespace iselfuzz
