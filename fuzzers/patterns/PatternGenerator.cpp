// Programs made from the backend's own patterns. See
// docs/internals/patterns.md.

#include "fuzzers/intrinsics/CallForm.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/patterns/Packing.h"
#include "fuzzers/patterns/PatternLog.h"
#include "fuzzers/steering/Traits.h"
#include "support/Copies.h"
#include "support/LLVMOptions.h"
#include "target/compile/SelectorSupport.h"
#include "target/ir/IRText.h"

#include "llvm/IR/Verifier.h"

namespace iselfuzz {

using namespace patterns;

/// So many programs come from one draw of patterns.
static constexpr unsigned ProgramsPerDraw = 12, PatternsPerDraw = 120;
static constexpr unsigned MaxParts = 10;

namespace {
struct Modules {
  TargetSpec Target;
  std::vector<std::string> Texts;
};
} // namespace

static Expected<std::vector<uint8_t>> assembleInWorker(const Modules &Asked) {
  // The copies then find the pipelines made.
  compilesAndAssembles("define void @f() { ret void }", Asked.Target);
  auto Assembles = [&](size_t Index) {
    return compilesAndAssembles(Asked.Texts[Index], Asked.Target);
  };
  std::vector<uint8_t> Good;
  for (std::optional<bool> Answer :
       askCopies(Asked.Texts.size(), Assembles, /*CpuSeconds=*/2))
    Good.push_back(Answer.value_or(false));
  return Good;
}
static const Job AssembleJob("assemble-modules", assembleInWorker);

namespace {
/// Serves one request.
class PatternRun {
public:
  PatternRun(const GeneratorRequest &Request, const TargetSpec &Target,
             Library &Known, Worker &Host)
      : Aims(Request.Aims), Known(Known), Host(Host), Shop(Target, Known.Table),
        Log(Aims ? Aims->Before : PatternLog()) {}

  /// Adds about ProgramsPerDraw programs.
  Error draw(Random &Rng, std::vector<Program> &Programs);

private:
  using Parts = SmallVector<const Proposal *>;

  std::vector<const PatternTree *> chooseAims(Random &Rng) const;
  Expected<std::vector<Proposal>> propose(Random &Rng);
  Error emit(ArrayRef<std::pair<Parts, bool>> Plans, Random &Rng,
             std::vector<Program> &Programs);

  PatternAims *const Aims;
  Library &Known;
  Worker &Host;
  const Workshop Shop;
  PatternLog Log;
  DenseMap<const Lesson *, std::unique_ptr<Module>> Fragments;
};
} // namespace

/// Those of few types, which then share their lessons and their parameters.
std::vector<const PatternTree *> PatternRun::chooseAims(Random &Rng) const {
  struct Option {
    ArrayRef<unsigned> Patterns;
    double Weight = 0;
  };
  auto Promise = [&](unsigned Index) {
    constexpr double ForOthers = 0.01;
    uint32_t Offset = Known.Table.Patterns[Index].Offset;
    bool IsPreferred = !Aims || Aims->Preferred.empty() ||
                       binary_search(Aims->Preferred,
                                     makeFeature(FeatureKind::Pattern, Offset));
    return Log.promiseOf(Offset) * (IsPreferred ? 1 : ForOthers);
  };
  std::vector<Option> Types;
  for (ArrayRef<unsigned> Patterns : make_second_range(Known.ByType)) {
    Option &Added = Types.emplace_back(Option{Patterns});
    for (unsigned Index : Patterns)
      Added.Weight += Promise(Index);
  }
  std::vector<const PatternTree *> Chosen;
  while (Chosen.size() < PatternsPerDraw && !Types.empty()) {
    const Option &Next = Rng.pickWeighted(Types);
    // The least of these are a weighted sample.
    std::vector<std::pair<double, unsigned>> Keys;
    for (unsigned Index : Next.Patterns)
      Keys.emplace_back(Rng.fraction() / Promise(Index), Index);
    sort(Keys);
    size_t Count = std::max<size_t>(Next.Weight, PatternsPerDraw / 6);
    for (unsigned Index : make_second_range(ArrayRef(Keys).take_front(
             std::min(Count, PatternsPerDraw - Chosen.size()))))
      Chosen.push_back(&Known.Table.Patterns[Index]);
    Types.erase(Types.begin() + (&Next - Types.data()));
  }
  return Chosen;
}

Expected<std::vector<Proposal>> PatternRun::propose(Random &Rng) {
  Error Failure = Error::success();
  auto LessonsFor = [&](Type *Main) -> const Lessons * {
    if (Failure)
      return nullptr;
    Expected<const Lessons &> Found = Known.lessonsFor(Main, Shop, Host);
    if (Found)
      return &*Found;
    Failure = Found.takeError();
    return nullptr;
  };
  auto FragmentOf = [&](const Lesson &Taught) -> const Module & {
    std::unique_ptr<Module> &Parsed = Fragments[&Taught];
    if (!Parsed)
      Parsed = cantFail(parseIR(Taught.Text, "", Shop.Context));
    return *Parsed;
  };
  std::vector<Proposal> Proposals;
  for (const PatternTree *Aim : chooseAims(Rng)) {
    if (Proposals.size() >= PatternsPerDraw)
      break;
    SmallVector<RangeEnd, 3> Ends = {RangeEnd::Any};
    if (!Log.hasFired(Aim->Offset) &&
        any_of(Aim->Nodes,
               [&](const TreeNode &Node) { return hasRange(Node, Shop); }))
      Ends.append({RangeEnd::Lowest, RangeEnd::Highest});
    Log.noteTry(Aim->Offset);
    if (Aims)
      Aims->Tried.push_back(Aim->Offset);
    for (RangeEnd End : Ends)
      if (auto Made = compose(*Aim, Shop, {LessonsFor, FragmentOf}, End, Rng))
        Proposals.push_back(std::move(*Made));
  }
  if (Failure)
    return Failure;
  return Proposals;
}

Error PatternRun::emit(ArrayRef<std::pair<Parts, bool>> Plans, Random &Rng,
                       std::vector<Program> &Programs) {
  std::vector<Program> WithCalls;
  Modules Doubted{Shop.Target, {}};
  for (auto [Each, IsVaried] : Plans) {
    std::unique_ptr<Module> M = pack(Each, IsVaried, Shop, Rng);
    for (; Each.size() > 1 && !Shop.Allowed.excess(*M).empty();
         M = pack(Each, IsVaried, Shop, Rng))
      Each.pop_back();
    if (verifyModule(*M) || !Shop.Allowed.excess(*M).empty())
      continue;
    std::vector<std::string> Traits = traitsOf(*M, Shop.Target.FeatureSet);
    Program Made{{CaseKind::IR, printCompactly(*M)}, std::move(Traits)};
    Made.IsSteered = false;
    if (callsTargetIntrinsic(*M))
      Doubted.Texts.push_back(Made.Case.Text);
    (callsTargetIntrinsic(*M) ? WithCalls : Programs)
        .push_back(std::move(Made));
  }
  if (WithCalls.empty())
    return Error::success();
  Expected<std::vector<uint8_t>> Good =
      Host.run(AssembleJob, Doubted, /*CpuSeconds=*/60);
  if (!Good)
    return Good.takeError();
  for (auto [Made, IsGood] : zip_equal(WithCalls, *Good))
    if (IsGood)
      Programs.push_back(std::move(Made));
  return Error::success();
}

static SmallVector<const Proposal *> drawFew(ArrayRef<const Proposal *> From,
                                             Random &Rng) {
  SmallVector<const Proposal *> Few = {Rng.pick(From)};
  for (unsigned More = Rng.below(4); More; --More)
    if (const Proposal *Next = Rng.pick(From);
        Next->IsStrict == Few[0]->IsStrict)
      Few.push_back(Next);
  return Few;
}

Error PatternRun::draw(Random &Rng, std::vector<Program> &Programs) {
  Expected<std::vector<Proposal>> Proposals = propose(Rng);
  if (!Proposals)
    return Proposals.takeError();
  std::vector<std::string> Texts;
  for (const Proposal &Each : *Proposals)
    Texts.push_back(
        printCompactly(*pack(&Each, /*IsVaried=*/false, Shop, Rng)));
  auto Fired = tryModules(Texts, FeatureKind::Pattern, Shop.Target, Host);
  if (!Fired)
    return Fired.takeError();

  std::vector<std::pair<Parts, bool>> Plans;
  // By what their program must be.
  std::map<std::pair<bool, bool>, Parts> Hits;
  Parts Sound;
  const PatternLog Before = Log;
  for (auto [Each, Patterns] : zip_equal(*Proposals, *Fired)) {
    // The backend must take any plain IR, but only some calls.
    if (!Patterns && !callsTargetIntrinsic(*Each.Fragment) && Plans.empty())
      Plans.push_back({{&Each}, false});
    if (!Patterns)
      continue;
    Sound.push_back(&Each);
    // A new pattern is judged at each end of its range too.
    const PatternLog &Seen = Each.End == RangeEnd::Any ? Log : Before;
    if (!all_of(*Patterns,
                [&](Feature One) { return Seen.hasFired(detailOf(One)); }))
      Hits[{Each.IsStrict, Each.NeedsMinSize}].push_back(&Each);
    Log.noteFired(*Patterns);
  }
  for (ArrayRef Rest : make_second_range(Hits))
    for (size_t Left = divideCeil(Rest.size(), MaxParts); Left; --Left) {
      Plans.emplace_back(Rest.take_front(Rest.size() / Left), false);
      Rest = Rest.drop_front(Rest.size() / Left);
    }
  const size_t Goal = Programs.size() + ProgramsPerDraw;
  // A program that does not assemble leaves a gap.
  constexpr unsigned Attempts = 3;
  for (unsigned Left = Attempts; Left && Programs.size() < Goal; --Left) {
    while (!Sound.empty() && Programs.size() + Plans.size() < Goal)
      Plans.emplace_back(drawFew(Sound, Rng), true);
    if (Error Failure = emit(std::exchange(Plans, {}), Rng, Programs))
      return Failure;
  }
  return Error::success();
}

static Expected<std::vector<Program>>
generateFromPatterns(const GeneratorRequest &Request, Worker &Host) {
  constexpr unsigned MaxEmptyDraws = 8;
  // A campaign now and then adds a code model, which is not worth learning.
  TargetSpec Target = Request.Target;
  if (Request.Aims)
    erase_if(Target.LlcOptions, choosesModel);
  Expected<Library &> Known = Library::of(Target, Host);
  if (!Known)
    return Known.takeError();
  PatternRun Run(Request, Target, *Known, Host);
  std::vector<Program> Programs;
  for (unsigned Draw = 0, Empty = 0;
       Programs.size() < Request.Count && Empty < MaxEmptyDraws; ++Draw) {
    Random Rng(Random::deriveSeed(Request.Seed, Draw));
    size_t Before = Programs.size();
    if (Error Failure = Run.draw(Rng, Programs))
      return Failure;
    Empty = Programs.size() == Before ? Empty + 1 : 0;
  }
  Programs.resize(std::min<size_t>(Programs.size(), Request.Count));
  return Programs;
}

static std::vector<double> weigh(const TargetSpec &Target,
                                 unsigned LLVMVersion) {
  return {LLVMVersion >= LLVM_VERSION_MAJOR &&
                  listsSelector(Target, Selector::DAG)
              ? 1.0
              : 0.0};
}

extern constexpr Generator PatternGenerator{
    .Name = "patterns",
    .Generate = generateFromPatterns,
    .Cost = 2,
    .Batch = 2 * ProgramsPerDraw,
    .StyleWeights = weigh,
    .Share = 3,
    .Needs =
        "a target with SelectionDAG, and an LLVM no older than the linked one",
    .AimsAtPatterns = true};

} // namespace iselfuzz
