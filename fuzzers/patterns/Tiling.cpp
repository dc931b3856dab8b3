#include "fuzzers/patterns/Tiling.h"

#include "llvm/CodeGen/ISDOpcodes.h"

namespace iselfuzz::patterns {

/// What a difference costs that may yet vanish, and one that will not.
static constexpr double Slight = 2, Grave = 12;

namespace {
class Overlay {
public:
  Overlay(const DAGTree &Pattern, const Lesson &Taught)
      : Result{.Taught = &Taught, .Bound = decltype(Tile::Bound)()},
        Pattern(Pattern), Seen(Taught.Seen.Nodes) {}

  void lay(uint16_t Wanted, uint16_t Got);

  Tile Result;

private:
  void bind(uint16_t Wanted, unsigned Parameter);
  std::optional<unsigned> firstParameter(uint16_t Got, unsigned Depth) const;

  const DAGTree &Pattern, &Seen;
};
} // namespace

static bool asksNothing(const TreeNode &Node) {
  return Node.What == TreeNode::Open && !Node.IsComplex && !Node.SameAs;
}

void Overlay::bind(uint16_t Wanted, unsigned Parameter) {
  auto [Earlier, IsNew] = Result.Bound.try_emplace(Parameter, Wanted);
  if (IsNew || Pattern[Wanted].SameAs == Earlier->second)
    return;
  // A mask or a length may well be shared.
  Result.Misfit += MVT(Pattern[Wanted].Type).isValid() ? 0.5 : 1;
  if (asksNothing(Pattern[Earlier->second]))
    Earlier->second = Wanted;
}

std::optional<unsigned> Overlay::firstParameter(uint16_t Got,
                                                unsigned Depth) const {
  if (Seen[Got].What == TreeNode::Parameter)
    return Seen[Got].Value;
  for (uint16_t Operand : Seen[Got].Operands)
    if (auto Found = Depth ? firstParameter(Operand, Depth - 1) : std::nullopt)
      return Found;
  return std::nullopt;
}

void Overlay::lay(uint16_t Wanted, uint16_t Got) {
  const TreeNode &Asked = Pattern[Wanted], &Node = Seen[Got];
  if (Asked.hasType() && Node.hasType() && Asked.Type != Node.Type)
    Result.Misfit += Grave;
  if (Node.What == TreeNode::Parameter) {
    // What the fragment is seen to do is surer than what is yet to be made.
    Result.Misfit += Asked.What == TreeNode::Operation ? 0.5 : 0;
    return bind(Wanted, Node.Value);
  }
  if (Asked.What == TreeNode::Operation && Node.is(Asked.Opcode)) {
    for (auto [Inner, Operand] : zip(Asked.Operands, Node.Operands))
      lay(Inner, Operand);
    return;
  }
  if (Node.What == TreeNode::Integer && Asked.What == TreeNode::Operation) {
    Result.Misfit += Asked.Opcode == Node.Opcode ? 0 : Grave;
    return;
  }
  if (Asked.What != TreeNode::Open && Asked.What == Node.What &&
      Asked.What != TreeNode::Operation) {
    Result.Misfit += Asked.Value == Node.Value ? 0 : Grave;
    return;
  }
  // What lies between may fold away, as a bitcast does.
  std::optional<unsigned> Parameter = firstParameter(Got, /*Depth=*/2);
  if (Parameter)
    bind(Wanted, *Parameter);
  if (Asked.What != TreeNode::Open)
    Result.Misfit += !Parameter              ? Grave
                     : Node.is(ISD::BITCAST) ? 1
                                             : 2 * Slight;
  else if (Node.What == TreeNode::Operation && !Node.Operands.empty())
    Result.Misfit += Asked.SameAs ? Slight : 0.25;
}

std::optional<Tile> findTile(const DAGTree &Pattern, uint16_t Index, MVT Type,
                             const Lessons &Known, Random &Rng) {
  auto Makers = Known.Makers.find(Pattern[Index].Opcode);
  if (Makers == Known.Makers.end())
    return std::nullopt;
  std::optional<Tile> Best;
  double BestScore = 0, Chance = Rng.pick({1, 1, 3, 6});
  for (auto [Number, Got] : Makers->second) {
    const Lesson &Taught = Known.All[Number];
    const DAGTree &Seen = Taught.Seen.Nodes;
    Overlay Laid(Pattern, Taught);
    Laid.lay(Index, Got);
    double &Misfit = Laid.Result.Misfit;
    if (Type.isValid() && !Pattern[Index].hasType() &&
        Seen[Got].Type != Type.SimpleTy)
      Misfit += Slight;
    // Only a root may be anywhere in the fragment.
    if (std::optional<uint16_t> Result = Taught.Seen.Result; Result != Got)
      Misfit += Index == 0 ? 0.5
                : Result && Seen[*Result].is(ISD::BITCAST) &&
                        Seen[*Result].Operands[0] == Got
                    ? 1
                    : Grave;
    // Plain IR is judged more sharply than a lone call.
    double Score = Misfit + 0.05 * Seen.size() + 0.3 * Taught.CallsTarget +
                   0.5 * Taught.IsStrict + Chance * Rng.fraction();
    if (!Best || Score < BestScore) {
      Best = std::move(Laid.Result);
      BestScore = Score;
    }
  }
  return Best;
}

} // namespace iselfuzz::patterns
