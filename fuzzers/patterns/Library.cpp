#include "fuzzers/patterns/Library.h"

#include "fuzzers/intrinsics/CallForm.h"
#include "fuzzers/ir/Constraining.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/patterns/Probes.h"
#include "target/explain/dag/Matcher.h"

namespace iselfuzz::patterns {

Intrinsic::ID intrinsicAt(const DAGTree &Tree, uint16_t Index) {
  const TreeNode &Node = Tree[Index];
  std::optional<uint8_t> At = intrinsicOperand(Node.Opcode);
  if (!At || Node.Operands.size() <= *At)
    return Intrinsic::not_intrinsic;
  int64_t ID = Tree[Node.Operands[*At]].Value;
  return ID > 0 && ID < Intrinsic::num_intrinsics ? ID : 0;
}

/// The first vector that is no mask, or else the first mask or number.
static MVT::SimpleValueType mainType(const DAGTree &Tree) {
  auto Rank = [](const TreeNode &Node) {
    MVT Type = Node.Type;
    if (!Type.isValid() || !(Type.isInteger() || Type.isFloatingPoint()))
      return 0;
    return !Type.isVector() ? 1 : Type.getScalarType() == MVT::i1 ? 2 : 3;
  };
  return std::ranges::max_element(Tree, {}, Rank)->Type;
}

Error Library::read(const TargetSpec &Target, Worker &Host) {
  if (Error Failure = patternTrees(Target, Host).moveInto(Table))
    return Failure;
  DenseSet<Intrinsic::ID> Matched;
  for (auto [Index, Pattern] : enumerate(Table.Patterns)) {
    ByType[mainType(Pattern.Nodes)].push_back(Index);
    for (auto [Place, Node] : enumerate(Pattern.Nodes)) {
      Opcodes.insert(Node.Opcode);
      if (Node.is(ISD::STRICT_FADD))
        StrictTypes.insert(mainType(Pattern.Nodes));
      Matched.insert(intrinsicAt(Pattern.Nodes, Place));
    }
  }
  Lowered = candidateIntrinsics(Target);
  erase_if(Lowered, [&](Intrinsic::ID ID) { return Matched.contains(ID); });
  IsRead = true;
  return Error::success();
}

Expected<Library &> Library::of(const TargetSpec &Target, Worker &Host) {
  static std::mutex ShelfLock;
  static std::map<std::string, Library> Shelf;
  std::unique_lock ShelfGuard(ShelfLock);
  Library &Own = Shelf[toBytes(std::tuple(Target.machineKey(), Target.Limits,
                                          Target.Semantics.VScales))];
  ShelfGuard.unlock();
  std::lock_guard Guard(Own.Lock);
  if (!Own.IsRead)
    if (Error Failure = Own.read(Target, Host))
      return Failure;
  return Own;
}

namespace {
/// Probes that are lowered together.
struct ProbeBatch {
  SmallVector<Module *> Probes;
  bool IsStrict = false;

  std::string text(const Workshop &Shop) const;
};
} // namespace

std::string ProbeBatch::text(const Workshop &Shop) const {
  Random Rng(0);
  Sketch All(Shop, Rng);
  auto &B = All.D.B;
  for (auto [Number, Probe] : enumerate(Probes)) {
    auto Address = [&, Number = Number](unsigned Slot) {
      return ConstantExpr::getIntToPtr(
          B.getInt64(ProbeSlot{static_cast<unsigned>(Number), Slot}.address()),
          B.getPtrTy());
    };
    SmallVector<Value *> Arguments;
    for (Argument &Each : bodyOf(*Probe).args())
      Arguments.push_back(B.CreateLoad(Each.getType(), Address(Each.getArgNo()),
                                       /*isVolatile=*/true));
    if (Value *Result = splice(All.D, *Probe, Arguments).Result)
      B.CreateStore(Result, Address(ProbeSlot::Result), /*isVolatile=*/true);
  }
  std::unique_ptr<Module> M = All.finish(nullptr);
  if (IsStrict)
    irgen::constrainFloats(*M, Rng);
  return printCompactly(*M);
}

static std::vector<ProbeBatch>
batchesOf(ArrayRef<std::unique_ptr<Module>> Probes, bool StrictToo) {
  constexpr size_t BatchSize = 12;
  std::vector<ProbeBatch> Batches;
  for (bool IsStrict : {false, true}) {
    Batches.push_back({{}, IsStrict});
    for (const std::unique_ptr<Module> &Probe : Probes) {
      if (IsStrict && (!StrictToo || none_of(bodyOf(*Probe).front(),
                                             getConstrainedIntrinsicID)))
        continue;
      if (Batches.back().Probes.size() == BatchSize)
        Batches.push_back({{}, IsStrict});
      Batches.back().Probes.push_back(Probe.get());
    }
  }
  return Batches;
}

Expected<Lessons> Library::learn(Type *Main, const Workshop &Shop,
                                 Worker &Host) const {
  std::vector<std::unique_ptr<Module>> Probes = probesFor(
      Main, Shop.HasExtras ? ArrayRef(Lowered) : ArrayRef<Intrinsic::ID>(),
      Shop);
  Lessons Found;
  auto Keep = [&](Module &Probe, bool IsStrict, Lowering &Seen) {
    // Such a call was not lowered, so the processor may well lack it.
    for (auto [Index, Node] : enumerate(Seen.Nodes))
      if (Node.What == TreeNode::Operation && callsTargetIntrinsic(Probe) &&
          binary_search(Lowered, intrinsicAt(Seen.Nodes, Index)))
        return;
    for (auto [Index, Node] : enumerate(Seen.Nodes))
      if (Node.What == TreeNode::Operation && Opcodes.contains(Node.Opcode))
        Found.Makers[Node.Opcode].emplace_back(Found.All.size(), Index);
    Found.All.push_back({printCompactly(Probe), IsStrict,
                         callsTargetIntrinsic(Probe), std::move(Seen)});
  };
  std::vector<ProbeBatch> Batches =
      batchesOf(Probes, Shop.HasExtras && Main->isFPOrFPVectorTy() &&
                            StrictTypes.contains(MVT::getVT(Main).SimpleTy));
  while (!Batches.empty()) {
    std::vector<std::string> Texts;
    Texts.reserve(Batches.size());
    for (const ProbeBatch &Batch : Batches)
      Texts.push_back(Batch.text(Shop));
    auto Answers = lowerProbes(Texts, Shop.Target, Host);
    if (!Answers)
      return Answers.takeError();
    // One probe that crashes must not cost the others.
    std::vector<ProbeBatch> Singles;
    for (auto [Batch, Answer] : zip_equal(Batches, *Answers))
      if (Answer)
        for (auto [Probe, Seen] : zip(Batch.Probes, *Answer))
          Keep(*Probe, Batch.IsStrict, Seen);
      else if (Batch.Probes.size() > 1)
        for (Module *Probe : Batch.Probes)
          Singles.push_back({{Probe}, Batch.IsStrict});
    Batches = std::move(Singles);
  }
  return Found;
}

Expected<const Lessons &> Library::lessonsFor(Type *Main, const Workshop &Shop,
                                              Worker &Host) {
  MVT::SimpleValueType Key = MVT::getVT(Main).SimpleTy;
  {
    std::lock_guard Guard(Lock);
    if (auto Known = Learnt.find(Key); Known != Learnt.end())
      return Known->second;
  }
  Expected<Lessons> Found = learn(Main, Shop, Host);
  if (!Found)
    return Found.takeError();
  std::lock_guard Guard(Lock);
  return Learnt.try_emplace(Key, std::move(*Found)).first->second;
}

} // namespace iselfuzz::patterns
