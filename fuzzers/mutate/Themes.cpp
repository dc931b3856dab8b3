#include "fuzzers/mutate/Themes.h"

#include "fuzzers/mutate/Siblings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

/// What a generic opcode is called in IR, or else \p Name.
static StringRef nameInIR(StringRef Name) {
  StringRef InIR = operationNamed(Name).IR.name();
  return InIR.empty() ? Name : InIR;
}

/// How much it says of a test that it has the operation \p Name.
static double rarityOf(StringRef Name) {
  constexpr double Glue = 0.02, Common = 0.5;
  const Operation &Op = operationNamed(Name);
  if (is_contained(
          {"ret", "unreachable", "G_CONSTANT", "G_FCONSTANT", "G_IMPLICIT_DEF"},
          Name) ||
      Name.starts_with("llvm.lifetime."))
    return 0;
  if (Op.isIn(Family::Access))
    return 2 * Glue;
  if (Op.isIn(Family::Glue) || Op.Rule == TypeRule::Assert ||
      is_contained({"splat", "bitcast", "phi", "G_SPLAT_VECTOR"},
                   nameInIR(Name)))
    return Glue;
  if (Op.isIn(Family::Artifact) ||
      is_contained({"add", "and", "icmp", "call", "insertelement",
                    "extractelement", "llvm.vector.insert", "llvm.vscale"},
                   nameInIR(Name)))
    return Common;
  return 1;
}

/// Whether \p Title, a file's or a function's name, speaks of \p Name.
static bool mentions(StringRef Title, StringRef Name) {
  constexpr size_t Stem = 4;
  SmallVector<StringRef> Parts, Said;
  SplitString(nameInIR(Name), Parts, "._ ");
  SplitString(Title, Said, "-._0123456789");
  return any_of(Parts, [&](StringRef Part) {
    if (Part.size() < 2 || Part == "llvm" || Part.equals_insensitive("vector"))
      return false;
    return Part.size() < Stem
               ? any_of(
                     Said,
                     [&](StringRef Word) {
                       return Word.equals_insensitive(Part);
                     })
               : Title.contains_insensitive(Part.take_front(Stem));
  });
}

std::vector<Theme> themesOf(ArrayRef<TestFunction> Functions, StringRef Path) {
  StringMap<double> ShareWith;
  for (const TestFunction &Each : Functions) {
    StringSet<> Seen;
    for (const Computation &Made : Each.Computed)
      if (Seen.insert(Made.Operation).second)
        ShareWith[Made.Operation] += 1.0 / Functions.size();
  }
  std::vector<Theme> Themes;
  for (const TestFunction &Each : Functions) {
    auto Score = [&](const Computation &Made) {
      StringRef Name = Made.Operation;
      double Rarity = rarityOf(Name);
      if (Rarity > 0 && mentions(sys::path::stem(Path), Name))
        Rarity += 1.5;
      if (mentions(Each.Name, Name))
        Rarity *= 1.5;
      return Rarity * (0.5 + ShareWith[Name]) * (Made.IsLive ? 1 : 0.2);
    };
    // Of equals, the last comes first: it is the root of its expression.
    std::vector<std::pair<double, Motif>> Ranked;
    for (const Computation &Made : reverse(Each.Computed))
      if (double Points = Score(Made); Points > 0)
        Ranked.push_back({Points, {Made.Operation, Made.Kind}});
    std::ranges::stable_sort(Ranked, std::greater(),
                             &std::pair<double, Motif>::first);

    constexpr double CloseSecond = 0.7;
    std::vector<Motif> &Motifs = Themes.emplace_back().Motifs;
    for (const auto &[Points, Next] : Ranked)
      if (Motifs.empty() ||
          (Motifs.size() == 1 && Next.Operation != Motifs[0].Operation &&
           Points >= CloseSecond * Ranked.front().first))
        Motifs.push_back(Next);
  }
  return Themes;
}

Fidelity fidelityTo(const Theme &Wanted, ArrayRef<Computation> Computed) {
  Fidelity Least = Fidelity::Kept;
  for (const Motif &Each : Wanted.Motifs) {
    std::vector<std::string> Siblings = siblingsOf(Each.Operation);
    Fidelity Best = Fidelity::Lost;
    for (const Computation &Made : Computed) {
      if (Made.Kind != Each.Kind)
        continue;
      if (Made.Operation == Each.Operation)
        Best = std::max(Best, Made.IsLive ? Fidelity::Kept : Fidelity::Folded);
      else if (Made.IsLive && is_contained(Siblings, Made.Operation))
        Best = std::max(Best, Fidelity::Sibling);
    }
    Least = std::min(Least, Best);
  }
  return Least;
}

} // namespace iselfuzz
