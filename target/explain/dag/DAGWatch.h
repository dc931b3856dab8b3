// Follows SelectionDAG through one function, from phase to phase and from step
// to step. A step is one replacement of nodes by others.

#pragma once

#include "target/explain/Hooked.h"
#include "target/explain/Listing.h"
#include "target/explain/dag/DAGExperiment.h"
#include "target/explain/dag/Snapshot.h"

#include "llvm/CodeGen/SelectionDAG.h"

namespace llvm {
class SelectionDAGISel;
} // namespace llvm

namespace iselfuzz {

enum class DAGPhase {
  Build,
  Combine,
  LegalizeTypes,
  CombineAfterTypes,
  LegalizeVectors,
  CombineAfterVectors,
  Legalize,
  CombineAfterLegalize,
  Select,
};

/// As Blame::Pass has them.
inline ArrayRef<StringLiteral> namesOf(DAGPhase) {
  static constexpr StringLiteral Names[] = {
      BuilderPassName,  "dag-combine1",     "legalize-types",
      "dag-combine-lt", "legalize-vectors", "dag-combine-lv",
      "legalize-dag",   "dag-combine2",     SelectorPassName};
  return Names;
}

/// The phase that is under way on this thread, watched or not.
DAGPhase currentDAGPhase();

/// A time at which the DAG can be looked at. Each compile of a case has the
/// same ones.
struct DAGMoment {
  enum Kind { BeforeStep, AfterStep, EndOfPhase };

  unsigned Number = 0;
  Kind When = EndOfPhase;
  DAGPhase Phase = DAGPhase::Build;
  /// Which of the function's DAGs it is.
  unsigned DAG = 0;
};

/// What became of the nodes of a DAG in instruction selection.
struct Selection {
  /// That of the pattern's root.
  unsigned Serial = 0;
  std::string Instruction;
  /// If C++ made it, and not the table.
  RawStack Made;
};

/// It watches this thread for as long as it lives. Its hooks are in
/// DAGHooks.cpp.
class DAGWatch : public Hooked<DAGWatch> {
public:
  using Viewer = function_ref<void(const DAGMoment &)>;

  /// Watches the function \p Name, or all if that is "".
  DAGWatch(StringRef Name, LLVMContext &Into, Viewer View)
      : Name(Name), Into(Into), View(View) {}

  /// These are for the viewer.
  DAGSnapshot snapshot();
  Listing list();

  // What to do beside watching.
  DAGExperiment Experiment;
  /// Whether to take stacks, which is slow.
  bool Explains = false;
  /// Whether to note each instruction's nodes. That may make more of them.
  bool NotesValues = false;
  /// Whether to throw each DAG away once it is built.
  bool OnlyBuilds = false;

  // What was seen.
  /// The module as the selector got it.
  std::string IR;
  std::vector<DAGFunction> Functions;
  /// The stack of the latest step, if it explains.
  RawStack Taking;
  /// The rest is there only if it explains.
  std::vector<Selection> Selections;
  /// The stacks that made the nodes of each instruction, by its place.
  DenseMap<unsigned, std::vector<RawStack>> Building;

  // The rest is for the hooks.

  /// Null unless a function that it watches is being selected.
  static DAGWatch *following() {
    return active() && active()->Selector ? active() : nullptr;
  }

  static void followFunction(SelectionDAGISel &Selector, MachineFunction &MF,
                             function_ref<void()> Select);
  static void followPhase(DAGPhase Phase, function_ref<void()> Run);
  /// \p NodeOf gives the node of \p I or an operand, once \p Build has run.
  void followInstruction(const Instruction &I, function_ref<void()> Build,
                         function_ref<SDValue(const Value *)> NodeOf);
  void noteHelperCall(const TargetLowering::CallLoweringInfo &Call,
                      StringRef Helper, SDValue Chain);
  void followReplacement(ArrayRef<SDValue> From, ArrayRef<SDValue> To,
                         function_ref<void()> Replace);
  void followUpdate(SDNode &Node, ArrayRef<SDValue> Operands,
                    function_ref<void()> Update);
  /// From now on \p Old is \p Opcode of \p Parts, though its users are yet to
  /// hear so. The type legalizer works that way.
  void noteParts(SDValue Old, unsigned Opcode, ArrayRef<SDValue> Parts);
  static void noteCleared();

private:
  /// A result of a node that may have been deleted since.
  struct Result {
    SDValue Value;
    unsigned Serial = 0;

    std::pair<unsigned, unsigned> key() const {
      return {Serial, Value.getResNo()};
    }
  };
  /// MERGE_VALUES of one part stands for that part.
  struct Successor {
    unsigned Opcode = ISD::MERGE_VALUES;
    Type *Ty = nullptr;
    SmallVector<Result, 2> Parts = {};
  };
  class Listener;
  class Photographer;

  Result resultOf(SDValue Value) const {
    return {Value, Serials.lookup(Value.getNode())};
  }
  bool isAlive(const Result &Old) const;
  bool takesSteps() const;
  void show(DAGMoment::Kind When);
  void step(function_ref<void()> Take);
  void noteCall(const CallBase &Site, unsigned First);
  bool isUndone(SDValue From);
  void prepareSelection();
  void noteSelected();

  std::string Name;
  LLVMContext &Into;
  Viewer View;

  SelectionDAGISel *Selector = nullptr;
  SelectionDAG *DAG = nullptr;
  std::optional<NodeCopier> Copier;
  DAGMoment Next;
  bool IsInStep = false;
  Result Root;
  DenseMap<const SDNode *, unsigned> Serials;
  /// By serial. The entry token has 0.
  std::vector<RawStack> Births{{}};
  DenseMap<std::pair<unsigned, unsigned>, Successor> Successors;
  DenseMap<unsigned, DAGCall> Calls;
  SmallVector<unsigned, 1> ReturnOpcodes;
  DenseMap<const Instruction *, unsigned> Places;
  std::map<BuiltValue, Result> Built;
  std::vector<Result> Unselected;
  /// The first serial that the selection of this DAG gave.
  unsigned FirstSelected = 0;
  /// The serial of the node whose step was undone, and how often it was.
  unsigned Spared = 0, TimesSpared = 0;
};

} // namespace iselfuzz
