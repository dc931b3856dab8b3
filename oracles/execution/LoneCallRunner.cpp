#include "oracles/execution/LoneCallRunner.h"

#include "oracles/execution/Caller.h"
#include "oracles/execution/StandIns.h"
#include "support/Breakdown.h"
#include "target/ir/IRText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

/// All of a module's lone calls are loaded together, since an emulator takes
/// far longer to load code than to run it.
class LoneCallRunner::ForModule : public Surroundings {
public:
  ForModule(LoneCallRunner &Owner, const Module &M, const TargetSpec &Target)
      : Owner(Owner), M(M), Target(Target) {}

  Expected<std::vector<Answer>> ask(const CallBase &Site, unsigned VScale,
                                    Voter Asked,
                                    ArrayRef<Question> Questions) override;

private:
  Error compileAll(Voter Asked);
  Expected<uint64_t> load(Runner &Machine, StringRef Name);
  Expected<std::vector<Answer>> run(const CallBase &Site, StringRef Name,
                                    unsigned VScale, Voter Asked,
                                    ArrayRef<Question> Questions);

  LoneCallRunner &Owner;
  const Module &M;
  const TargetSpec &Target;
  /// The function that makes each call, or "" if that does not compile.
  std::map<std::pair<const CallBase *, Voter>, std::string> Names;
  /// By the name of their function.
  std::map<std::string, std::string> Objects;
  uint64_t Serial = 0;
  /// The latest answers, by all that they depend on.
  StringMap<std::vector<Answer>> Recent;
  size_t RecentCost = 0;
};

Error LoneCallRunner::ForModule::compileAll(Voter Asked) {
  SmallVector<const CallBase *> Sites;
  SmallVector<std::unique_ptr<Module>> Alone;
  auto Functions = to_vector_of<const Function *>(make_pointer_range(M));
  // The C library calls libm.
  if (StandIns)
    append_range(Functions, make_pointer_range(*StandIns));
  for (const Function *F : Functions)
    for (const Instruction &I : instructions(F))
      if (const auto *Site = dyn_cast<CallBase>(&I);
          Site && isLoneCall(*Site)) {
        Sites.push_back(Site);
        // Named by its contents, it is compiled once for all modules.
        Module &Built = *Alone.emplace_back(buildLoneCall(
            *Site, "iselfuzz_lone", Asked == Voter::Unoptimized ? 0x35 : 0xCA));
        Built.begin()->setName(
            "iselfuzz_lone_" +
            utohexstr(xxh3_64bits(printIR(Built)) + static_cast<int>(Asked)));
      }
  auto Compiled = Owner.Glue.compileEach(
      Alone, glueOptions(Target,
                         Asked == Voter::GlobalISel ? Selector::GlobalISel
                                                    : Selector::DAG,
                         Asked == Voter::Unoptimized ? 0 : 2));
  if (!Compiled)
    return breakDown(toString(Compiled.takeError()));
  for (auto [Site, Built, Object] : zip_equal(Sites, Alone, *Compiled)) {
    std::string &Name = Names[{Site, Asked}];
    if (Object.empty())
      continue;
    Name = Built->begin()->getName();
    Objects[Name] = std::move(Object);
  }
  Serial = ++Owner.Serials;
  return Error::success();
}

/// The address of the function \p Name.
Expected<uint64_t> LoneCallRunner::ForModule::load(Runner &Machine,
                                                   StringRef Name) {
  Image &Loaded = Owner.Images[&Machine];
  if (Loaded.Serial != Serial) {
    Loaded = {};
    if (Error Failure =
            Machine
                .load(to_vector_of<StringRef>(make_second_range(Objects)), {})
                .moveInto(Loaded.Symbols))
      return Failure;
    Loaded.Serial = Serial;
  }
  return Loaded.Symbols.lookup(Name);
}

Expected<std::vector<Surroundings::Answer>>
LoneCallRunner::ForModule::ask(const CallBase &Site, unsigned VScale,
                               Voter Asked, ArrayRef<Question> Questions) {
  if (Target.Simulator)
    return createStringError("a simulator is not asked");
  // The third is seldom needed.
  for (Voter Each : {Voter::Unoptimized, Voter::Optimized, Asked})
    if (!Names.contains({&Site, Each}))
      if (Error Failure = compileAll(Each))
        return Failure;
  const std::string &Name = Names[{&Site, Asked}];
  // A program calls libm often, and alike at each vector length.
  bool IsLibm = Site.isNoBuiltin() && Site.getType()->isFloatingPointTy();
  if (IsLibm && VScale)
    VScale = Target.Semantics.VScales.front();
  CallFrames Frames(*signatureOf(Site), M.getDataLayout(), VScale);
  if (Name.empty() || !Frames.fitArena())
    return createStringError("it does not compile");
  // The search for inputs runs each a second time, and one call often meets the
  // same operands again.
  std::string Key = Name + static_cast<char>(VScale);
  for (const Question &Each : Questions) {
    Key += toStringRef(Frames.Arguments.pack(Each.Operands));
    Key += utohexstr(xxh3_64bits(Each.Island));
  }
  if (auto Earlier = Recent.find(Key); Earlier != Recent.end())
    return Earlier->second;
  Expected<std::vector<Answer>> Answers =
      run(Site, Name, VScale, Asked, Questions);
  if (Answers) {
    constexpr size_t MaxRecent = 1 << 18, CostOfOthers = MaxRecent / 64;
    RecentCost += IsLibm ? 1 : CostOfOthers;
    if (RecentCost > MaxRecent) {
      Recent.clear();
      RecentCost = 0;
    }
    Recent[Key] = *Answers;
  }
  return Answers;
}

Expected<std::vector<Surroundings::Answer>>
LoneCallRunner::ForModule::run(const CallBase &Site, StringRef Name,
                               unsigned VScale, Voter Asked,
                               ArrayRef<Question> Questions) {
  CallFrames Frames(*signatureOf(Site), M.getDataLayout(), VScale);
  Expected<Runner &> Machine = Owner.Machines.get(Target, VScale);
  if (!Machine)
    return breakDown(toString(Machine.takeError()));
  Expected<uint64_t> Entry = load(*Machine, Name);
  if (!Entry)
    return Entry.takeError();

  std::vector<MachineCall> Calls;
  // A huge offset may lead from the island to other memory that is mapped. From
  // a second place far away it then leads to none, and faults.
  bool Probes = Asked == Voter::Unoptimized && !Questions[0].Island.empty();
  if (Probes) {
    constexpr uint64_t FarPlace = arena::Result + arena::FrameSize / 4 * 3;
    SmallVector<RefValue, 4> Operands = Questions[0].Operands;
    for (RefValue &Operand : Operands)
      if (Operand.Ty->isPointerTy())
        Operand.Lanes[0].Bits -= arena::Island - FarPlace;
    Calls.emplace_back().WriteBefore = {
        {Frames.Arena.Arguments, Frames.Arguments.pack(Operands)}};
  }
  for (const Question &Each : Questions) {
    MachineCall &Call = Calls.emplace_back();
    Call.WriteBefore = {
        {Frames.Arena.Arguments, Frames.Arguments.pack(Each.Operands)},
        {arena::Island, Each.Island}};
    Call.ReadAfter = {{Frames.Arena.Result, Frames.Result.Size},
                      {arena::Island, Each.Island.size()}};
  }
  auto Results = Machine->run(*Entry, Calls, 1);
  if (!Results)
    return Results.takeError();
  std::vector<Answer> Answers;
  SmallVector<Type *> Types = laneTypes(atVScale(Site.getType(), VScale));
  for (MachineResult &Ran : *Results) {
    if (Ran.End == MachineResult::Ending::Faulted)
      break;
    if (Ran.End != MachineResult::Ending::Returned)
      return createStringError(Target.WhyNotRun.empty()
                                   ? "it cannot be run here: " + Ran.Reason
                                   : Target.WhyNotRun);
    if (std::exchange(Probes, false))
      continue;
    Answer &Given = Answers.emplace_back(Frames.Result.unpack(Ran.Read[0]),
                                         std::move(Ran.Read[1]));
    for (auto [Bits, Ty] : zip_equal(Given.Lanes, Types))
      Bits = Bits.trunc(Ty->getScalarSizeInBits());
  }
  return Answers;
}

std::unique_ptr<Surroundings>
LoneCallRunner::surround(const Module &M, const TargetSpec &Target) {
  if (!Target.isExecuted())
    return nullptr;
  auto Made = std::make_unique<ForModule>(*this, M, Target);
  Made->StandIns = buildStandIns(M, /*Clobbers=*/false);
  return Made;
}

} // namespace iselfuzz
