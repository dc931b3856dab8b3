#include "fuzzers/sweep/CellCase.h"

#include "fuzzers/mir/Routes.h"
#include "fuzzers/mir/Rules.h"
#include "target/explain/LegalizerTrace.h"
#include "target/versions/Spelling.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/DJB.h"

namespace iselfuzz {

std::string CellKey::label() const {
  return Opcode + " " + Type + (OtherType.empty() ? "" : ", ") + OtherType;
}

static SmallVector<LLT> columnTypes(const MIRTarget &Target) {
  static constexpr std::pair<unsigned, unsigned> Vectors[] = {
      {4, 1},  {3, 8},  {8, 8},  {16, 8}, {2, 16}, {4, 16}, {8, 16},
      {2, 24}, {2, 32}, {3, 32}, {4, 32}, {8, 32}, {2, 64}, {4, 64}};
  SmallVector<LLT> Types;
  for (unsigned Width : {1, 8, 16, 24, 32, 35, 48, 64, 96, 128, 192, 256})
    Types.push_back(LLT::scalar(Width));
  append_range(Types, Target.Pointers);
  for (auto [Lanes, Width] : Vectors)
    Types.push_back(vectorOf(Lanes, LLT::scalar(Width)));
  Types.push_back(vectorOf(2, Target.Pointers.front()));
  erase_if(Types, [&](LLT Ty) { return !Target.Allowed.hasInAnyForm(Ty); });
  return Types;
}

static std::string nameIfValid(LLT Ty) {
  return Ty.isValid() ? typeName(Ty) : "";
}

Expected<Grid> planGrid(const TargetSpec &Spec, ArrayRef<std::string> Opcodes) {
  constexpr size_t OthersPerColumn = 3;
  SmallVector<StringRef> Wanted;
  for (const std::string &Name : Opcodes) {
    Wanted.push_back(opcodeNameIn(LLVM_VERSION_MAJOR, Name));
    if (none_of(genericOperations(), [&](const Operation &Row) {
          return Row.name() == Wanted.back();
        }))
      return createStringError("'" + Name +
                               "' is not an opcode that can be swept; "
                               "docs/reference/generators.md lists them");
  }
  MIRTarget Target(Spec);
  SmallVector<LLT> Columns = columnTypes(Target);
  Grid Plan;
  transform(Columns, std::back_inserter(Plan.Types), typeName);
  for (const Operation &Row : genericOperations()) {
    if (!Wanted.empty() && !is_contained(Wanted, Row.name()))
      continue;
    for (LLT Main : Columns) {
      TypeList Others = secondTypes(Row, Target, Main);
      for (LLT Other : ArrayRef(Others).take_front(OthersPerColumn))
        Plan.Cells.push_back(
            {Row.name().str(), typeName(Main), nameIfValid(Other)});
    }
  }
  if (Plan.Cells.empty())
    return createStringError("the profile of " + Spec.label() +
                             " leaves out all that would be swept");
  return Plan;
}

namespace {

/// Every operand comes from the input, and every result goes to the output.
class CellBody final : public Body {
public:
  CellBody(CaseFunction &Case, uint64_t Seed, Scaffold Way)
      : Body(Case, Seed, /*LLVMVersion=*/~0U), Way(Way) {}

  Register operand(LLT Ty) override { return routeFor(Ty).Build(*this, Ty); }
  void result(Register Value) override { Results.push_back(Value); }
  void withMemory(unsigned Bytes, Access Kind,
                  function_ref<void(Address)> Use) override {
    Use(Kind == Access::Read ? freshInput(Bytes) : freshOutput(Bytes));
  }
  bool varies(double) override { return false; }

  /// Observes the results, and gives the finished case.
  Expected<std::string> finish() {
    for (Register Value : Results)
      observe(Value);
    if (!Case.leave(Register()))
      return createStringError("GlobalISel cannot lower a return");
    return Case.print(MIRStart::BeforeLegalizer);
  }

private:
  const Route &routeFor(LLT Ty) const;
  void observe(Register Value) {
    routeFor(typeOf(Value)).TakeApart(*this, Value, [&](Register Part) {
      observe(Part);
    });
  }

  Scaffold Way;
  SmallVector<Register> Results;
};

} // namespace

const Route &CellBody::routeFor(LLT Ty) const {
  SmallVector<const Route *, 4> Fitting;
  for (const Route &Candidate : routes())
    if (Candidate.Fits(Target, Ty))
      Fitting.push_back(&Candidate);
  if (isPlainType(Target, Ty) || Way == Scaffold::Whole || Fitting.size() == 1)
    return *Fitting.front();
  if (Way == Scaffold::Roundabout)
    return *Fitting.back();
  bool InPieces = Way == Scaffold::Pieces || isOddType(Ty) ||
                  (Ty.isScalar() && bitsOf(Ty) > bitsOf(Target.Word));
  bool FirstIsWhole = Fitting.front() == routes().begin();
  return *Fitting[InPieces && FirstIsWhole ? 1 : 0];
}

static TypedOpcode typedOpcodeOf(const MIRTarget &Target, const Operation &Row,
                                 const CellKey &Cell) {
  SmallVector<LLT> Columns = columnTypes(Target);
  LLT Main =
      *find_if(Columns, [&](LLT Ty) { return typeName(Ty) == Cell.Type; });
  TypeList Others = secondTypes(Row, Target, Main);
  return {Row.Generic, Main, *find_if(Others, [&](LLT Ty) {
            return nameIfValid(Ty) == Cell.OtherType;
          })};
}

/// What the rules choose for the last instruction so far that has \p Opcode.
static LegalizeAction askRules(const MachineFunction &MF, unsigned Opcode) {
  if (isPreISelGenericOptimizationHint(Opcode))
    return LegalizeAction::Legal;
  for (const MachineBasicBlock &Block : reverse(MF))
    for (const MachineInstr &MI : reverse(Block))
      if (MI.getOpcode() == Opcode)
        return ruleFor(MI, *MF.getSubtarget().getLegalizerInfo()).Action;
  llvm_unreachable("a rule emits its own opcode");
}

namespace {
struct CellRequest {
  TargetSpec Spec;
  CellKey Cell;
  Scaffold Way;
  bool AsksRules;
};
} // namespace

static Expected<CellCase> buildCellJob(const CellRequest &Request) {
  const auto &[Spec, Cell, Way, AsksRules] = Request;
  MIRTarget &Target = MIRTarget::get(Spec);
  const Operation &Row = operationNamed(Cell.Opcode);
  TypedOpcode Tested = typedOpcodeOf(Target, Row, Cell);
  LLVMContext Context;
  Type *Pointer = PointerType::get(Context, 0);

  CellCase Reply{{CaseKind::MIR, ""}, {CaseKind::MIR, ""}};
  for (bool IsControl : {false, true}) {
    CaseFunction Case(Target, FunctionType::get(Type::getVoidTy(Context),
                                                {Pointer, Pointer}, false));
    if (!Case.enter())
      return createStringError("GlobalISel does not support " +
                               Target.Spec.label());
    CellBody Contents(Case, djbHash(Cell.label()), Way);
    if (IsControl) {
      for (LLT Ty : {Tested.Main, Tested.Other})
        if (Ty.isValid())
          Contents.result(Contents.operand(Ty));
    } else {
      emitInstruction(Contents, Tested);
    }
    if (!IsControl && AsksRules) {
      LegalizeAction Action = askRules(Case.Builder.getMF(), Row.Generic);
      Reply.IsLegal = Action == LegalizeAction::Legal;
      Reply.IsUnsupported = !Row.isIn(Family::Artifact) &&
                            (Action == LegalizeAction::Unsupported ||
                             Action == LegalizeAction::NotFound);
    }
    TestCase &Built = IsControl ? Reply.Control : Reply.Case;
    if (Error Failure = Contents.finish().moveInto(Built.Text))
      return Failure;
  }
  return Reply;
}

static const Job BuildCell("build-cell", buildCellJob);

Expected<CellCase> buildCell(const TargetSpec &Spec, const CellKey &Cell,
                             Scaffold Way, Worker &Host) {
  auto Build = [&](bool AsksRules) {
    return Host.run(BuildCell, {Spec, Cell, Way, AsksRules}, /*CpuSeconds=*/5);
  };
  // A rule's predicate may die on a type that it does not expect. The compile
  // will then show that.
  return handleExpected(
      Build(true), [&] { return Build(false); }, [](const WorkerDeath &) {});
}

} // namespace iselfuzz
