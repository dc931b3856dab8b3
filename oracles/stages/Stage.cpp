#include "oracles/stages/Stage.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

StageLifter::StageLifter(const MachineFunction &MF,
                         const PassQuestion &Question) {
  const Function &Own = MF.getFunction();
  ValueToValueMapTy Copies;
  Copy = CloneModule(*Own.getParent(), Copies,
                     [&](const GlobalValue *G) { return G != &Own; });
  auto *Declared = cast<Function>(Copies[&Own]);
  if (Question.Case.Kind == CaseKind::MIR) {
    // The reference's signature may have been inferred.
    SMDiagnostic Ignored;
    auto *Signature = dyn_cast_or_null<FunctionType>(
        parseType(Question.Signature, Ignored, *Copy));
    if (Signature && Signature != Declared->getFunctionType())
      Declared =
          Function::Create(Signature, Function::ExternalLinkage, "", *Copy);
  }
  Rules = Convention::of(*Declared, MF);
}

LiftResult StageLifter::lift(const MachineFunction &MF,
                             const LiftOptions &Options) {
  if (!Rules)
    return {nullptr, "an unusual signature"};
  if (Previous)
    Previous->eraseFromParent();
  LiftResult Result = liftFunction(MF, *Rules, *Copy, Options);
  Previous = Result.Lifted;
  return Result;
}

Trial withPadding(Trial Original) {
  constexpr uint64_t WidestAccess = 128;
  constexpr uint8_t Padding = 0xA5;
  std::vector<Buffer> &Buffers = Original.Input.Buffers;
  for (auto [Before, After] : zip(Buffers, Original.Reference.Buffers)) {
    uint64_t End = alignTo(Before.Address + Before.Bytes.size(), WidestAccess);
    for (const Buffer &Other : Buffers)
      if (Other.Address > Before.Address)
        End = std::min(End, Other.Address);
    uint64_t Size =
        std::max<uint64_t>(End - Before.Address, Before.Bytes.size());
    Before.Bytes.resize(Size, Padding);
    After.Bytes.resize(Size, Padding);
    After.Defined.resize(Size, 0xff);
  }
  return Original;
}

RefOutcome runStage(const Function &F, Trial &Run,
                    const TargetSemantics &Semantics,
                    InterpreterOptions Options) {
  for (auto [Given, Parameter] : zip(Run.Input.Arguments, F.args()))
    Given.Ty = atVScale(Parameter.getType(), Run.Input.VScale);
  // A legalized operation may take hundreds of steps.
  Options.MaxSteps += 100 * Run.Reference.Steps;
  return interpret(F, Run.Input, Semantics, Options);
}

static bool returned(const RefOutcome &Outcome) {
  return Outcome.End == RefOutcome::Kind::Returned;
}

/// IR passes may change a signature, and then results cannot be compared.
static bool haveOneShape(const RefValue &Left, const RefValue &Right) {
  return equal(Left.Lanes, Right.Lanes, [](const Lane &A, const Lane &B) {
    return A.width() == B.width();
  });
}

static Difference resultDifference(const RefOutcome &Expected,
                                   const RefOutcome &Actual) {
  return {
      Symptom::WrongResult,
      formatValue({Actual.Result.Ty, Expected.Result.Lanes}),
      formatValue(Actual.Result),
      describeEffect({Actual.Result.Ty, Expected.Result.Lanes}, Actual.Result)};
}

/// The buffers and then the globals of an outcome, by their index in \p Like.
static const RefBytes *memoryOf(const RefOutcome &Outcome,
                                const RefOutcome &Like, size_t Index) {
  if (Index < Like.Buffers.size())
    return &Outcome.Buffers[Index];
  const auto &[Name, Model] = Like.Globals[Index - Like.Buffers.size()];
  for (const auto &[Other, Bytes] : Outcome.Globals)
    if (Other == Name && Bytes.Bytes.size() == Model.Bytes.size())
      return &Bytes;
  return nullptr;
}

static std::string formatByte(const RefBytes &Memory, size_t Offset) {
  return Memory.Defined[Offset] ? formatv("{0:x2}", Memory.Bytes[Offset]).str()
                                : "poison";
}

/// The first byte of which \p WrongBits, given the three memories, has a bit
/// that \p Expected defines.
template <typename Test>
static std::optional<Difference>
findInMemory(const RefOutcome &Expected, const RefOutcome &Plain,
             const RefOutcome &Actual, Test WrongBits) {
  size_t Buffers = Expected.Buffers.size();
  for (size_t Index = 0; Index != Buffers + Expected.Globals.size(); ++Index) {
    const RefBytes *Right = memoryOf(Expected, Expected, Index),
                   *Base = memoryOf(Plain, Expected, Index),
                   *Seen = memoryOf(Actual, Expected, Index);
    for (size_t At = 0; Base && Seen && At != Right->Bytes.size(); ++At) {
      if (!(WrongBits(*Right, *Base, *Seen, At) & Right->Defined[At]))
        continue;
      std::string Object = Index < Buffers
                               ? "buffer " + std::to_string(Index)
                               : "@" + Expected.Globals[Index - Buffers].first;
      std::string Place = formatv("{0}, byte {1}: ", Object, At);
      return Difference{Symptom::WrongMemory, Place + formatByte(*Right, At),
                        Place + formatByte(*Seen, At)};
    }
  }
  return std::nullopt;
}

static APInt definedBits(const Lane &Each) {
  return Each.Poison ? APInt::getZero(Each.width()) : ~Each.Unspecified;
}

std::optional<Difference> findConcreteDifference(const RefOutcome &Expected,
                                                 const RefOutcome &Actual) {
  if (!returned(Actual) || !haveOneShape(Expected.Result, Actual.Result))
    return std::nullopt;
  for (auto [Right, Seen, Ty] : zip(Expected.Result.Lanes, Actual.Result.Lanes,
                                    laneTypes(Actual.Result.Ty))) {
    bool Differs =
        Seen.isExact()
            ? !Right.allows(Seen.Bits, Ty)
            : (Right.Bits ^ Seen.Bits)
                  .intersects(definedBits(Right) & definedBits(Seen));
    if (Differs)
      return resultDifference(Expected, Actual);
  }
  return findInMemory(Expected, Actual, Actual,
                      [](const RefBytes &Right, const RefBytes &,
                         const RefBytes &Seen, size_t At) {
                        return (Right.Bytes[At] ^ Seen.Bytes[At]) &
                               Seen.Defined[At];
                      });
}

static void keepCommonBits(RefBytes &Memory, const RefBytes &Other) {
  for (size_t At : seq(Memory.Bytes.size()))
    Memory.Defined[At] &=
        Other.Defined[At] & ~(Memory.Bytes[At] ^ Other.Bytes[At]);
}

void keepCommonBits(RefOutcome &Outcome, const RefOutcome &Other) {
  if (!returned(Outcome) || !returned(Other)) {
    Outcome.End = RefOutcome::Kind::Inconclusive;
    return;
  }
  for (auto [Own, Its] : zip(Outcome.Result.Lanes, Other.Result.Lanes))
    Own.Unspecified |= ~definedBits(Its) | (Own.Bits ^ Its.Bits);
  for (auto [Own, Its] : zip(Outcome.Buffers, Other.Buffers))
    keepCommonBits(Own, Its);
  for (auto [Own, Its] : zip(Outcome.Globals, Other.Globals))
    keepCommonBits(Own.second, Its.second);
}

bool decidesAll(const RefOutcome &Expected, const RefOutcome &Actual) {
  for (size_t Index : seq(Expected.Buffers.size() + Expected.Globals.size()))
    if (returned(Actual) && !memoryOf(Actual, Expected, Index))
      return false;
  return returned(Actual) && haveOneShape(Expected.Result, Actual.Result) &&
         !findLostDefinition(Expected, Expected, Actual);
}

std::optional<Difference> findLostDefinition(const RefOutcome &Expected,
                                             const RefOutcome &Plain,
                                             const RefOutcome &Flagged) {
  if (!returned(Plain) || !returned(Flagged) ||
      !haveOneShape(Expected.Result, Flagged.Result))
    return std::nullopt;
  for (auto [Right, Base, Seen] :
       zip(Expected.Result.Lanes, Plain.Result.Lanes, Flagged.Result.Lanes))
    if (!(definedBits(Right) & definedBits(Base)).isSubsetOf(definedBits(Seen)))
      return resultDifference(Expected, Flagged);
  return findInMemory(
      Expected, Plain, Flagged,
      [](const RefBytes &, const RefBytes &Base, const RefBytes &Seen,
         size_t At) { return Base.Defined[At] & ~Seen.Defined[At]; });
}

} // namespace iselfuzz
