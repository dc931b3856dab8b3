#include "target/patterns/Inference.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

using ValueId = TypeProblem::ValueId;
using Results = SmallVector<ValueId, 2>;
/// What each "$name" stands for, in a pattern or in one use of a fragment.
using Scope = StringMap<Results>;

Term sourceOf(Record Def) {
  if (!Def["ResultInstrs"].elements().empty())
    return Def["PatternToMatch"];
  std::vector<Term> Trees = Def["Pattern"].elements();
  return Trees.empty() ? Term() : Trees.front();
}

namespace {

/// Counts through each way to choose among the alternatives of fragments.
class Choices {
public:
  size_t choose(size_t Alternatives) {
    if (Used == Made.size())
      Made.emplace_back(0, Alternatives);
    return Made[Used++].first;
  }

  /// False after the last way.
  bool advance() {
    Used = 0;
    while (!Made.empty() && ++Made.back().first == Made.back().second)
      Made.pop_back();
    return !Made.empty();
  }

private:
  std::vector<std::pair<size_t, size_t>> Made;
  size_t Used = 0;
};

/// States the problem for one choice of alternatives.
class ProblemBuilder {
public:
  ProblemBuilder(const Records &All, ValueTypes &Types, Choices &Alternatives)
      : All(All), Types(Types), Alternatives(Alternatives), Problem(Types) {}

  Inference infer(Record Def);

private:
  Results match(Term Node, Scope &Names);
  Results matchLeaf(Term Leaf, Scope &Names);
  Results matchOperation(Term Node, Record Operator, Scope &Names);
  Results matchFragment(Term Node, Record Fragment, Scope &Names);
  Results matchNode(Term Node, Record Operator, ArrayRef<ValueId> Operands);
  Results matchIntrinsic(Term Node, Record Callee, ArrayRef<ValueId> Operands);
  ValueId matchOperand(Term Node, Scope &Names);
  void constrain(Record Constraint, ArrayRef<ValueId> Values, Term Node,
                 StringRef Asker);

  std::optional<ValueId> emit(Term Node, const Scope &Names);
  void pass(ValueId Value, Term Operand, StringRef Instruction);
  bool hasOperands(Term Node, size_t Given, size_t Wanted);
  void fail(Term Node, const Twine &Reason);

  const Records &All;
  ValueTypes &Types;
  Choices &Alternatives;
  TypeProblem Problem;
  Inference Outcome;
  /// In the bodies of how many fragments the node at hand is.
  unsigned Depth = 0;
};

} // namespace

void ProblemBuilder::fail(Term Node, const Twine &Reason) {
  if (!Outcome.Fault)
    Outcome.Fault = {TypeFault::Contradiction, Node.text(), Reason.str()};
}

bool ProblemBuilder::hasOperands(Term Node, size_t Given, size_t Wanted) {
  if (Given != Wanted)
    fail(Node, formatv("It takes {0} operands, not {1}.", Wanted, Given));
  return Given == Wanted;
}

void ProblemBuilder::constrain(Record Constraint, ArrayRef<ValueId> Values,
                               Term Node, StringRef Asker) {
  auto ValueAt = [&](StringRef Field) -> std::optional<ValueId> {
    if (Constraint[Field].isUnset())
      return std::nullopt;
    uint64_t Index = Constraint[Field].integer();
    if (Index < Values.size())
      return Values[Index];
    fail(Node, formatv("Its type profile constrains value {0}, but it has only "
                       "{1}, counting results and then operands from 0.",
                       Index, Values.size()));
    return std::nullopt;
  };
  std::optional<ValueId> Subject = ValueAt("OperandNum");
  auto Bound = [&](StringRef Class, const TypeSet &Allowed) {
    if (Subject && Constraint.isA(Class))
      Problem.require(*Subject, Allowed, Asker);
  };
  auto Link = [&](StringRef Class, Relation How, StringRef Field) {
    std::optional<ValueId> Other = ValueAt(Field);
    if (Subject && Other && Constraint.isA(Class))
      Problem.require(*Subject, How, *Other, Asker);
  };
  if (Term Type = Constraint["VT"]; !Type.isUnset()) {
    Bound("SDTCisVT", Types.of(All[Type]));
    Bound("SDTCVecEltisVT", Types.vectorsOf(Types.of(All[Type])));
    return;
  }
  Bound("SDTCisPtrTy", Types.Pointers);
  Bound("SDTCisInt", Types.Integers);
  Bound("SDTCisFP", Types.Floats);
  Bound("SDTCisVec", Types.Vectors);
  Link("SDTCisSameAs", Relation::Same, "OtherOperandNum");
  Link("SDTCisOpSmallerThanOp", Relation::Narrower, "BigOperandNum");
  Link("SDTCisEltOfVec", Relation::ElementOf, "OtherOpNum");
  Link("SDTCisSubVecOfVec", Relation::PartOf, "OtherOpNum");
  Link("SDTCisSameNumEltsAs", Relation::SameLanes, "OtherOperandNum");
  Link("SDTCisSameSizeAs", Relation::SameSize, "OtherOperandNum");
}

Results ProblemBuilder::matchNode(Term Node, Record Operator,
                                  ArrayRef<ValueId> Operands) {
  constexpr int64_t MaxResults = 64;
  Record Profile = All[Operator["TypeProfile"]];
  int64_t Wanted = Profile["NumOperands"].integer();
  if (Wanted >= 0)
    hasOperands(Node, Operands.size(), Wanted);
  Results Made;
  for (int64_t Left = std::min(Profile["NumResults"].integer(), MaxResults);
       Left > 0; --Left)
    Made.push_back(Problem.add(Node, /*MayBeConstant=*/Operands.empty()));
  Results Values = Made;
  append_range(Values, Operands);
  for (Term Constraint : Profile["Constraints"].elements())
    constrain(All[Constraint], Values, Node, Operator.name());
  // A target may give its own nodes and its intrinsics any types, and where the
  // records fix a type the selector does not check it.
  StringRef Opcode = Operator["Opcode"].string();
  if (Opcode.starts_with("ISD::") && !Opcode.contains("INTRINSIC"))
    for (ValueId Value : Values)
      Problem.Values[Value].IsLegalized = true;
  return Made;
}

Results ProblemBuilder::matchIntrinsic(Term Node, Record Callee,
                                       ArrayRef<ValueId> Operands) {
  auto Declare = [&](ValueId Value, Term Declared) {
    TypeSet Allowed = Types.of(All[All[Declared]["VT"]]);
    // The rest stand for a type that each call chooses.
    if ((Allowed & (Types.Integers | Types.Floats)).any())
      Problem.require(Value, Allowed, Callee.name());
  };
  Results Made;
  for (Term Declared : Callee["RetTypes"].elements())
    Declare(Made.emplace_back(Problem.add(Node)), Declared);
  std::vector<Term> Parameters = Callee["ParamTypes"].elements();
  if (hasOperands(Node, Operands.size(), Parameters.size()))
    for (auto [Operand, Declared] : zip(Operands, Parameters))
      Declare(Operand, Declared);
  return Made;
}

Results ProblemBuilder::matchFragment(Term Node, Record Fragment,
                                      Scope &Names) {
  // A fragment may contain itself.
  constexpr unsigned MaxDepth = 100, MaxValues = 10'000;
  if (Depth > MaxDepth || Problem.Values.size() > MaxValues) {
    fail(Node, "This fragment expands without end.");
    return {Problem.add(Node)};
  }
  std::vector<Term> Bodies = Fragment["Fragments"].elements();
  std::vector<Term> Given = Node.arguments();
  std::vector<Term> Formal = Fragment["Operands"].arguments();
  Outcome.IsOff |= Bodies.empty();
  Scope Arguments;
  for (auto [Argument, Parameter] : zip(Given, Formal))
    Arguments[Parameter.Label] = match(Argument, Names);
  if (Bodies.empty() || !hasOperands(Node, Given.size(), Formal.size()))
    return {Problem.add(Node)};
  size_t FirstOwn = Problem.Values.size();
  SaveAndRestore Deeper(Depth, Depth + 1);
  Results Made = match(Bodies[Alternatives.choose(Bodies.size())], Arguments);
  // The pattern's author wrote the fragment's name, not its body.
  for (ValueId Value : Made)
    if (Value >= FirstOwn)
      Problem.Values[Value].Source = Node;
  return Made;
}

ValueId ProblemBuilder::matchOperand(Term Node, Scope &Names) {
  Results Made = match(Node, Names);
  if (!Made.empty())
    return Made.front();
  fail(Node, "It is used as a value, but its type profile has no result.");
  return Problem.add(Node);
}

Results ProblemBuilder::matchOperation(Term Node, Record Operator,
                                       Scope &Names) {
  if (Operator.isA("PatFrags"))
    return matchFragment(Node, Operator, Names);
  std::vector<Term> Arguments = Node.arguments();
  if (Operator.name() == "set" && !Arguments.empty()) {
    Results Made = match(Arguments.back(), Names);
    for (auto [Destination, Value] : zip(drop_end(Arguments), Made)) {
      Record Class = All[Destination];
      Problem.require(Value, Types.of(Class), Class.name());
      Names.try_emplace(Destination.Label, Results{Value});
    }
    return {};
  }
  SmallVector<ValueId> Operands;
  for (Term Argument : Arguments)
    Operands.push_back(matchOperand(Argument, Names));
  if (Operator.isA("SDNode"))
    return matchNode(Node, Operator, Operands);
  if (Operator.isA("Intrinsic"))
    return matchIntrinsic(Node, Operator, Operands);
  if (Operator.isA("ValueType") && hasOperands(Node, Operands.size(), 1)) {
    // TableGen loses the cast on a fragment's operand when it fills that in.
    if (Depth == 0 || Arguments[0].isDag() || Arguments[0].Label.empty())
      Problem.require(Operands[0], Types.of(Operator), "the cast around it");
    return {Operands[0]};
  }
  return {Problem.add(Node, /*MayBeConstant=*/true)};
}

Results ProblemBuilder::matchLeaf(Term Leaf, Scope &Names) {
  Record Def = All[Leaf];
  // Without a name, a type is itself the operand, as in sext_inreg.
  bool IsRegister = !Leaf.Label.empty() &&
                    (Leaf.isUnset() || Def.isA("ValueType") ||
                     Def.isA("RegisterClass") || Def.isA("RegisterOperand"));
  Results Value = Names.lookup(Leaf.Label);
  if (Leaf.Label.empty() || !Names.contains(Leaf.Label))
    Value = {Problem.add(Leaf, /*MayBeConstant=*/!IsRegister)};
  if (IsRegister && !Value.empty())
    Problem.require(Value.front(), Types.of(Def), Def.name());
  return Value;
}

Results ProblemBuilder::match(Term Node, Scope &Names) {
  Record Operator = All[Node.isDag() ? Node.head() : Node.recordName()];
  Outcome.IsOff |= Operator.name() == "null_frag";
  bool IsOperation = Node.isDag() || Operator.isA("SDNode") ||
                     Operator.isA("PatFrags") || Operator.isA("Intrinsic");
  Results Made = IsOperation ? matchOperation(Node, Operator, Names)
                             : matchLeaf(Node, Names);
  if (!Node.Label.empty())
    Names.try_emplace(Node.Label, Made);
  return Made;
}

/// \p Operand is one of the ins or outs of \p Instruction.
void ProblemBuilder::pass(ValueId Value, Term Operand, StringRef Instruction) {
  // A transform or a complex pattern may come between.
  if (!Problem.Values[Value].MayBeConstant)
    Problem.require(Value, Types.of(All[Operand]), Instruction);
}

std::optional<ValueId> ProblemBuilder::emit(Term Node, const Scope &Names) {
  if (!Node.isDag()) {
    Results Value = Names.lookup(Node.Label);
    if (Node.Label.empty() || Value.empty())
      return std::nullopt;
    return Value.front();
  }
  Record Operator = All[Node.head()];
  std::vector<Term> Arguments = Node.arguments();
  if (Operator.isA("ValueType") && Arguments.size() == 1 &&
      Arguments[0].isDag()) {
    std::optional<ValueId> Value = emit(Arguments[0], Names);
    if (Value)
      Problem.require(*Value, Types.of(Operator), "the cast around it");
    return Value;
  }
  if (!Operator.isA("Instruction"))
    return std::nullopt;
  for (auto [Argument, Operand] :
       zip(Arguments, Operator["InOperandList"].arguments())) {
    // From here on, arguments and operands need not be in step.
    if (Operand.isDag() || !All[Operand]["DefaultOps"].isUnset() ||
        !All[Operand]["MIOperandInfo"].arguments().empty())
      break;
    if (std::optional<ValueId> Value = emit(Argument, Names))
      pass(*Value, Operand, Operator.name());
  }
  std::vector<Term> Outs = Operator["OutOperandList"].arguments();
  if (Outs.empty() || !All[Outs.front()]["DefaultOps"].isUnset())
    return std::nullopt;
  ValueId Result = Problem.add(Node);
  pass(Result, Outs.front(), Operator.name());
  return Result;
}

Inference ProblemBuilder::infer(Record Def) {
  Scope Names;
  Results Matched = match(sourceOf(Def), Names);
  // What is wrong with the source alone is not to be blamed on an instruction.
  if (!Outcome.Fault)
    Outcome.Fault = Problem.solve();
  if (Outcome.Fault)
    return Outcome;
  if (std::vector<Term> Made = Def["ResultInstrs"].elements(); !Made.empty()) {
    // A bare operand as the result may change its type, as after a bitconvert.
    std::optional<ValueId> Result =
        Made.front().isDag() ? emit(Made.front(), Names) : std::nullopt;
    if (Result && !Matched.empty())
      Problem.require(Matched.front(), Relation::Same, *Result, "the pattern");
  }
  for (StringRef List : {"OutOperandList", "InOperandList"})
    for (Term Operand : Def[List].arguments())
      if (Results Value = Names.lookup(Operand.Label);
          !Operand.Label.empty() && !Value.empty())
        pass(Value.front(), Operand, Def.name());
  Outcome.Fault = Problem.solve();
  return Outcome;
}

Inference inferTypes(Record Def, const Records &All, ValueTypes &Types) {
  constexpr unsigned MaxWays = 256;
  Choices Alternatives;
  Inference Outcome{.IsOff = true};
  for (unsigned Way = 0; Way < MaxWays; ++Way) {
    Inference One = ProblemBuilder(All, Types, Alternatives).infer(Def);
    if (!One.IsOff && !One.Fault)
      return One;
    if (!One.IsOff && Outcome.IsOff)
      Outcome = One;
    if (!Alternatives.advance())
      return Outcome;
  }
  return {};
}

} // namespace iselfuzz
