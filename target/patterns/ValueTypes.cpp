#include "target/patterns/ValueTypes.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

/// The same for a type and for a pointer type that stands for it.
static std::string keyOf(Record Type) {
  return Type["Value"].isUnset() ? Type["LLVMName"].string().str()
                                 : itostr(Type["Value"].integer());
}

ValueTypes::ValueTypes(const Records &All) : All(All) {
  for (Record Described : All.allOf("ValueType")) {
    size_t Index = Types.size();
    if (Described.isA("HwModeSelect") || Described.isA("PtrValueType") ||
        Described.name().starts_with("anonymous_") ||
        Described["isOverloaded"].integer() || Described.name() == "iPTR" ||
        Index == Any.size() ||
        !IndexOfKey.try_emplace(keyOf(Described), Index).second)
      continue;
    const Type &Added = Types.emplace_back(Type{
        Described.name(), Described["ElementType"].recordName(),
        Described["Size"].integer(), Described["nElem"].integer(),
        Described["isInteger"].integer() != 0, Described["isFP"].integer() != 0,
        Described["isVector"].integer() != 0,
        Described["isScalable"].integer() != 0});
    Any[Index] = true;
    Integers[Index] = Added.IsInteger;
    Floats[Index] = Added.IsFloat;
    Vectors[Index] = Added.IsVector;
  }
  Pointers = Any & ~Floats & ~Vectors;
  Held = Any & ~Integers & ~Floats;
  for (Record Class : All.allOf("RegisterClass"))
    Held |= of(Class);
  for (auto [How, Rows] : enumerate(Partners))
    for (const Type &First : Types) {
      TypeSet &Row = Rows.emplace_back();
      for (auto [Index, Second] : enumerate(Types))
        Row[Index] = holds(static_cast<Relation>(How), First, Second);
    }
}

bool ValueTypes::holds(Relation How, const Type &First, const Type &Second) {
  switch (How) {
  case Relation::Same:
    return &First == &Second;
  case Relation::Narrower:
    return First.IsInteger == Second.IsInteger &&
           First.IsFloat == Second.IsFloat &&
           First.IsVector == Second.IsVector &&
           First.Bits * Second.Lanes < Second.Bits * First.Lanes;
  case Relation::ElementOf:
    return Second.IsVector && First.Name == Second.Element;
  case Relation::PartOf:
    return First.IsVector && Second.IsVector &&
           First.Element == Second.Element &&
           (First.Lanes < Second.Lanes || First.IsScalable < Second.IsScalable);
  case Relation::SameLanes:
    return First.IsVector == Second.IsVector && First.Lanes == Second.Lanes &&
           First.IsScalable == Second.IsScalable;
  case Relation::SameSize:
    return First.Bits == Second.Bits;
  }
  llvm_unreachable("every relation is defined");
}

TypeSet ValueTypes::unionOf(Term List) {
  TypeSet Union;
  for (Term Element : List.elements())
    Union |= of(All[Element]);
  return Union;
}

TypeSet ValueTypes::of(Record Described) {
  // TableGen lets a record name itself.
  if (!Resolving.insert(Described.name()).second)
    return Any;
  TypeSet Found = resolve(Described);
  Resolving.erase(Described.name());
  return Found;
}

TypeSet ValueTypes::resolve(Record Described) {
  if (Described.isA("HwModeSelect"))
    return unionOf(Described["Objects"]);
  if (Described.isA("RegisterClass"))
    return unionOf(Described["RegTypes"]);
  if (Described.isA("RegisterOperand"))
    return of(All[Described["RegClass"]]);
  if (!Described.isA("ValueType"))
    return Any;
  if (Described.name() == "iPTR")
    return Pointers;
  auto Known = IndexOfKey.find(keyOf(Described));
  return Known == IndexOfKey.end() ? Any : TypeSet().set(Known->second);
}

TypeSet ValueTypes::vectorsOf(const TypeSet &Elements) const {
  TypeSet Lanes = Elements, Found = Any;
  relate(Relation::ElementOf, Lanes, Found);
  return Found;
}

void ValueTypes::relate(Relation How, TypeSet &First, TypeSet &Second) const {
  if (How == Relation::Same) {
    First = Second &= First;
    return;
  }
  TypeSet Reached;
  for (auto [Index, Row] : enumerate(Partners[static_cast<size_t>(How)]))
    if (First[Index]) {
      First[Index] = (Row & Second).any();
      Reached |= Row;
    }
  Second &= Reached;
}

std::string ValueTypes::text(const TypeSet &Set) const {
  constexpr size_t Shown = 4;
  for (const auto &[Kind, Name] : {std::pair(Integers, "an integer type"),
                                   {Floats, "a floating-point type"},
                                   {Vectors, "a vector type"},
                                   {Pointers, "a pointer"},
                                   {Any, "any type"}})
    if (Set == Kind)
      return Name;
  std::vector<const Type *> Members;
  for (auto [Index, Member] : enumerate(Types))
    if (Set[Index])
      Members.push_back(&Member);
  stable_sort(Members, [](const Type *A, const Type *B) {
    return std::pair(A->IsScalable, A->Bits) <
           std::pair(B->IsScalable, B->Bits);
  });
  auto NameOf = [](const Type *Member) { return Member->Name; };
  return join(map_range(ArrayRef(Members).take_front(Shown), NameOf), " or ") +
         (Members.size() > Shown ? " or the like" : "");
}

} // namespace iselfuzz
