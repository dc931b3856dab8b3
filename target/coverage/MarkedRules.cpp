#include "target/coverage/MarkedRules.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Hooks.h"

#include "llvm/CodeGen/GlobalISel/Combiner.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelector.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/Support/xxhash.h"

#include <bit>
#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace iselfuzz {

/// A mark is a constant that is built into a temporary that was never made. It
/// is a rule's feature, or has one of these in its top byte.
enum Tag : uint8_t { Refused = 0xf0, HasFeatures, IsType, EndOfTerms };
static constexpr uint64_t NoTemporary = 0xffff, TypedTemporary = 0xfffe;

static uint64_t tagged(Tag What, uint64_t Number = 0) {
  return uint64_t(What) << FeatureDetailBits | Number;
}

static void writeMark(std::vector<uint8_t> &Code, uint64_t Mark) {
  writeStep(Code, GIR_BuildConstant, {NoTemporary, Mark});
}

/// The byte code has no jump but a block that fails at once.
static void writeJump(std::vector<uint8_t> &Code, uint32_t Offset) {
  writeStep(Code, GIM_Try, {Offset});
  writeStep(Code, GIM_Reject);
}
static constexpr size_t JumpSize = 6;

namespace {
/// Steps outside a table, which reaches 4 GiB beyond its start. They are in
/// this program's data, which lies after the tables.
class Detours {
public:
  explicit Detours(const uint8_t *Table)
      : Start(reinterpret_cast<uintptr_t>(Space + Used) -
              reinterpret_cast<uintptr_t>(Table)) {}

  uint32_t here() const { return Start + Code.size(); }

  /// Writes a block that goes on after its end if it fails.
  void writeBlock(unsigned Kind, SmallVector<uint64_t, 2> Operands,
                  function_ref<void()> WriteBody) {
    size_t OnFail = Code.size() + 1;
    Operands.insert(Operands.begin(), 0);
    writeStep(Code, Kind, Operands);
    WriteBody();
    uint32_t End = here();
    memcpy(&Code[OnFail], &End, sizeof(End));
  }

  bool install() const {
    if (Code.size() > sizeof(Space) - Used || !isUInt<31>(Start))
      return false;
    copy(Code, Space + Used);
    Used += Code.size();
    return true;
  }

  std::vector<uint8_t> Code;

private:
  static inline uint8_t Space[8 << 20];
  static inline size_t Used = 0;
  const uintptr_t Start;
};

/// Has no table, like a combiner that is written by hand.
struct Tableless : GIMatchTableExecutor {
  static constexpr auto getter() { return &Tableless::getMatchTable; }
  void setupGeneratedPerFunctionState(MachineFunction &) override {}
};
} // namespace

/// Null unless \p Executor overrides the getter, which must not be called else.
static const uint8_t *tableOf(const GIMatchTableExecutor &Executor) {
  // In the Itanium ABI, a pointer to a virtual member starts with its offset in
  // the vtable, which is one too large on x86-64.
  size_t Slot = std::bit_cast<std::array<size_t, 2>>(Tableless::getter())[0] /
                sizeof(void *);
  auto GetterOf = [Slot](const GIMatchTableExecutor &Each) {
    return (*reinterpret_cast<void *const *const *>(&Each))[Slot];
  };
  static const void *const Default = GetterOf(Tableless());
  return GetterOf(Executor) == Default ? nullptr
                                       : (Executor.*Tableless::getter())();
}

MarkedTable::MarkedTable(uint8_t *Live, size_t Size)
    : Live(Live), Original(Live, Live + Size),
      Hash(xxh3_64bits(Original) & maskTrailingOnes<uint32_t>(24)) {}

MarkedTable *MarkedTable::of(const GIMatchTableExecutor &Executor) {
  static std::mutex Lock;
  static std::map<const uint8_t *, std::unique_ptr<MarkedTable>> All;
  const uint8_t *Table = tableOf(Executor);
  std::lock_guard Guard(Lock);
  auto [Known, IsNew] = All.try_emplace(Table);
  if (IsNew && Table)
    if (std::optional<size_t> Size =
            iselfuzz::forEachRule(Table, [](RuleSteps) {})) {
      Known->second.reset(new MarkedTable(const_cast<uint8_t *>(Table), *Size));
      if (!Known->second->mark())
        Known->second.reset();
    }
  return Known->second.get();
}

void MarkedTable::forEachRule(function_ref<void(RuleSteps)> Visit) const {
  iselfuzz::forEachRule(Original.data(), Visit);
}

Feature MarkedTable::featureOf(RuleSteps Rule) const {
  std::optional<unsigned> Number = combinerNumberOf(Rule);
  return makeFeature(Number ? FeatureKind::CombinerRule
                            : FeatureKind::SelectionRule,
                     uint64_t(Hash) << 32 | Number.value_or(Rule.back().Begin));
}

bool MarkedTable::mark() {
  Detours Added(Live);
  std::vector<uint32_t> Places;
  std::vector<uint8_t> Jumps;
  forEachRule([&](RuleSteps Rule) {
    const RuleStep &Last = Rule.back();
    // As many steps move as make room for the jump.
    uint32_t From = find_if(reverse(Rule), [&](const RuleStep &Step) {
                      return Last.End - Step.Begin >= JumpSize;
                    })->Begin;
    Places.push_back(From);
    writeJump(Jumps, Added.here());
    auto Move = [&](uint32_t Begin, uint32_t End) {
      append_range(Added.Code, ArrayRef(Original).slice(Begin, End - Begin));
    };
    Move(From, Last.Begin);
    writeMark(Added.Code, featureOf(Rule));
    if (Last.Kind != GIR_DoneWithCustomAction)
      return Move(Last.Begin, Last.End);
    Added.writeBlock(GIM_Try, {}, [&] { Move(Last.Begin, Last.End); });
    writeMark(Added.Code, tagged(Refused));
    writeStep(Added.Code, GIM_Reject);
  });
  // The table may share a page with code.
  uint8_t *Page = Live - reinterpret_cast<uintptr_t>(Live) % getpagesize();
  if (Places.empty() ||
      mprotect(Page, Live + Original.size() - Page,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0 ||
      !Added.install())
    return false;
  for (auto [Index, Place] : enumerate(Places))
    memcpy(Live + Place, &Jumps[Index * JumpSize], JumpSize);
  return true;
}

std::optional<uint32_t> MarkedTable::writeQuestions() const {
  std::set<uint64_t> Features, Types;
  forEachRule([&](RuleSteps Rule) {
    if (std::optional<unsigned> Needed = featuresOf(Rule))
      Features.insert(*Needed);
    for (const RuleStep &Step : Rule)
      if (Step.Kind == GIM_CheckType || Step.Kind == GIM_RootCheckType)
        Types.insert(Step.Operands[Step.Kind == GIM_CheckType ? 2 : 1]);
  });
  Detours Added(Live);
  uint32_t Start = Added.here();
  for (uint64_t Set : Features) {
    auto Tell = [&] {
      if (!rulestep::ChecksFeaturesInTry)
        writeStep(Added.Code, rulestep::GIM_CheckFeatures, {Set});
      writeMark(Added.Code, tagged(HasFeatures, Set));
      writeStep(Added.Code, GIM_Reject);
    };
    if (rulestep::ChecksFeaturesInTry)
      Added.writeBlock(rulestep::GIM_Try_CheckFeatures, {Set}, Tell);
    else
      Added.writeBlock(GIM_Try, {}, Tell);
  }
  // A negative number stands for the type of an operand.
  for (uint64_t Type : make_filter_range(Types, isUInt<7>)) {
    writeStep(Added.Code, GIR_MakeTempReg, {TypedTemporary, Type});
    writeStep(Added.Code, GIR_BuildConstant,
              {TypedTemporary, tagged(IsType, Type)});
  }
  writeMark(Added.Code, tagged(EndOfTerms));
  writeJump(Added.Code, 0);
  return Added.install() ? std::optional(Start) : std::nullopt;
}

void MarkedTable::askForTerms() {
  if (!Questions)
    Questions = writeQuestions();
  if (!Questions)
    return;
  Displaced.assign(Live, Live + JumpSize);
  std::vector<uint8_t> Jump;
  writeJump(Jump, *Questions);
  copy(Jump, Live);
}

void MarkedTable::stopAsking() { copy(std::exchange(Displaced, {}), Live); }

void RuleWatch::stopAsking() {
  if (Asking)
    std::exchange(Asking, nullptr)->stopAsking();
  Terms = RuleTerms();
}

void RuleWatch::notePass(const MachineFunction &MF) {
  if (hasProperty(MF, MachineProperty::RegBankSelected) &&
      !hasProperty(MF, MachineProperty::Selected))
    if (InstructionSelector *Next = MF.getSubtarget().getInstructionSelector())
      noteExecutor(*Next);
}

void RuleWatch::noteExecutor(const GIMatchTableExecutor &Executor) {
  stopAsking();
  MarkedTable *Table = MarkedTable::of(Executor);
  if (Table && OnTerms)
    (Asking = Table)->askForTerms();
}

void RuleWatch::noteMark(uint64_t Mark, LLT Type) {
  switch (Mark >> FeatureDetailBits) {
  case Refused:
    Pending.reset();
    break;
  case HasFeatures:
    Terms.Features.insert(detailOf(Mark));
    break;
  case IsType:
    Terms.Types[detailOf(Mark)] = Type;
    break;
  case EndOfTerms:
    OnTerms(*Asking, Terms);
    stopAsking();
    break;
  default:
    if (std::optional<Feature> Before = std::exchange(Pending, Mark))
      Fired.insert(*Before);
  }
}

Coverage RuleWatch::fired() const {
  Coverage All;
  addCoverage(All, Coverage(Fired.begin(), Fired.end()));
  if (Pending)
    addCoverage(All, *Pending);
  return All;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using CombineHook = bool(Combiner &);
CombineHook realRunCombiner asm("__real_" RUN_COMBINER);
CombineHook hookRunCombiner asm("__wrap_" RUN_COMBINER);

bool hookRunCombiner(Combiner &Rules) {
  if (RuleWatch *Watch = RuleWatch::active())
    Watch->noteExecutor(Rules);
  return realRunCombiner(Rules);
}

using ConstantHook = MachineInstrBuilder(MachineIRBuilder &, const DstOp &,
                                         int64_t);
ConstantHook realBuildConstant asm("__real_" BUILD_CONSTANT);
ConstantHook hookBuildConstant asm("__wrap_" BUILD_CONSTANT);

MachineInstrBuilder hookBuildConstant(MachineIRBuilder &Builder,
                                      const DstOp &Result, int64_t Value) {
  RuleWatch *Watch = RuleWatch::active();
  bool IsInRegister = Result.getDstOpKind() == DstOp::DstType::Ty_Reg;
  // Only a census asks for types, and its program has no such constant.
  bool IsTyped =
      Watch && Watch->OnTerms && uint64_t(Value) >> FeatureDetailBits == IsType;
  if (!IsInRegister || (Result.getReg().isValid() && !IsTyped))
    return realBuildConstant(Builder, Result, Value);
  if (Watch)
    Watch->noteMark(Value,
                    IsTyped ? Result.getLLTTy(*Builder.getMRI()) : LLT());
  return {};
}

} // namespace iselfuzz
