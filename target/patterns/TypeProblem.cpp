// TableGen starts each node with the types that register classes hold, so it
// cannot tell a contradiction from a missing class. This starts with all types,
// and takes the others away only once the pattern has proved consistent.

#include "target/patterns/TypeProblem.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

TypeProblem::ValueId TypeProblem::add(Term Source, bool MayBeConstant) {
  Values.push_back({Source, MayBeConstant});
  return Values.size() - 1;
}

void TypeProblem::require(ValueId Subject, const TypeSet &Allowed,
                          StringRef Asker) {
  Bounds.push_back({Subject, Allowed, Asker});
}

void TypeProblem::require(ValueId Subject, Relation How, ValueId Other,
                          StringRef Asker) {
  Links.push_back({Subject, Other, How, Asker});
}

std::optional<TypeFault>
TypeProblem::followLinks(std::vector<TypeSet> &Sets) const {
  static constexpr StringLiteral Phrases[] = {
      "have the same type as", "be narrower than",      "be an element of",
      "be a part of",          "have as many lanes as", "have the size of"};
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const auto &[Subject, Other, How, Asker] : Links) {
      TypeSet First = Sets[Subject], Second = Sets[Other];
      Types.relate(How, First, Second);
      if (First.none() || Second.none())
        return TypeFault{
            TypeFault::Contradiction, Values[Subject].Source.text(),
            formatv("It is {0}, but {1} needs it to {2} {3}, which is {4}.",
                    Types.text(Sets[Subject]), Asker,
                    Phrases[static_cast<size_t>(How)],
                    Values[Other].Source.text(), Types.text(Sets[Other]))};
      Changed |= First != Sets[Subject] || Second != Sets[Other];
      Sets[Subject] &= First;
      Sets[Other] &= Second;
    }
  return std::nullopt;
}

std::optional<TypeFault> TypeProblem::solve() const {
  std::vector<TypeSet> Sets(Values.size(), Types.Any);
  for (const auto &[Subject, Allowed, Asker] : Bounds) {
    if ((Sets[Subject] & Allowed).none())
      return TypeFault{TypeFault::Contradiction, Values[Subject].Source.text(),
                       formatv("It is {0}, but {1} needs it to be {2}.",
                               Types.text(Sets[Subject]), Asker,
                               Types.text(Allowed))};
    Sets[Subject] &= Allowed;
  }
  if (std::optional<TypeFault> Fault = followLinks(Sets))
    return Fault;

  // Operands come before their users, and the outermost node says the most.
  for (auto [Each, Set] : reverse(zip(Values, Sets))) {
    if (!Each.IsLegalized || Each.MayBeConstant)
      continue;
    if ((Set & Types.Held).none())
      return TypeFault{TypeFault::Unheld, Each.Source.text(),
                       formatv("It needs {0}, which no register class holds.",
                               Types.text(Set))};
    Set &= Types.Held;
  }
  std::optional<TypeFault> Fault = followLinks(Sets);
  if (Fault) {
    Fault->What = TypeFault::Unheld;
    Fault->Reason += " No register class holds another type that would do.";
  }
  return Fault;
}

} // namespace iselfuzz
