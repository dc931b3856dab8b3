// Passes that change one type for another throughout an IR function.

#include "target/edit/Retyping.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/passes/Passes.h"
#include "triage/reduce/passes/SimplerTypes.h"

namespace iselfuzz {

static RefValue convert(const RefValue &Old, const Retyping &Change) {
  RefValue New{.Ty = Change.convert(Old.Ty)};
  if (New.Ty == Old.Ty)
    return Old;
  if (auto *Struct = dyn_cast<StructType>(Old.Ty)) {
    ArrayRef<Lane> Rest = Old.Lanes;
    for (Type *Field : Struct->elements()) {
      size_t Count = laneTypes(Field).size();
      append_range(
          New.Lanes,
          convert({Field, to_vector<1>(Rest.take_front(Count))}, Change).Lanes);
      Rest = Rest.drop_front(Count);
    }
    return New;
  }
  for (unsigned Index : Change.sourceLanes(Old.Lanes.size()))
    New.Lanes.push_back(
        Change.OldScalar ? Lane::exactly(Change.convert(Old.Lanes[Index].Bits))
                         : Old.Lanes[Index]);
  return New;
}

static void retype(IRCase &Case, const Retyping &Change) {
  Change.applyToBody(*Case.Entry);
  Case.changeSignature(Change.convert(Case.Entry->getReturnType()),
                       Case.parameters());
  if (!Case.Input)
    return;
  // An input's vectors are fixed ones.
  Retyping OfInput = Change;
  if (std::exchange(OfInput.IsOfScalable, false)) {
    OfInput.OldLanes *= Case.Input->VScale;
    OfInput.NewLanes *= Case.Input->VScale;
  }
  for (auto [Parameter, Given] : zip(Case.Entry->args(), Case.Input->Arguments))
    if (Case.fixed(Parameter.getType()) != Given.Ty)
      Given = convert(Given, OfInput);
}

static void halveScalableLanes(IRCase &Case, Picker &Pick) {
  SetVector<unsigned> Lengths;
  for (Type *Ty : typesOf(*Case.Entry))
    if (auto *Vector = dyn_cast<ScalableVectorType>(Ty))
      Lengths.insert(Vector->getMinNumElements());
  // One lane takes other ways through a backend than all other counts do.
  for (unsigned Old : Lengths)
    if (Old > 2 && Pick())
      return retype(Case, {.OldLanes = Old,
                           .NewLanes = bit_ceil(Old) / 2,
                           .IsOfScalable = true});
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
  halveScalableLanes(Case, Pick);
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
