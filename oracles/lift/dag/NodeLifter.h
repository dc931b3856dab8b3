// Lifts the nodes of one DAG, in an order that its chains allow.

#pragma once

#include "oracles/lift/OperationLifter.h"
#include "target/explain/dag/Snapshot.h"

namespace iselfuzz {

class NodeLifter;

/// As a Meaning, for what only a DAG has in that form. Chains and glue are not
/// among the operands.
using NodeMeaning = Value *(*)(NodeLifter &);

struct GenericNode {
  unsigned Opcode;
  NodeMeaning Lift;
};

/// The row of a target's own node or intrinsic, by its name without the
/// namespace. "*" at its start stands for any text. A node that GlobalISel has
/// a twin of needs none.
struct TargetNode {
  StringRef Name;
  NodeMeaning Lift;
};

ArrayRef<GenericNode> scalarNodes();
ArrayRef<GenericNode> vectorNodes();
ArrayRef<GenericNode> memoryNodes();
ArrayRef<TargetNode> x86Nodes();
ArrayRef<TargetNode> x86VectorNodes();
ArrayRef<TargetNode> aarch64Nodes();
ArrayRef<TargetNode> sveNodes();
ArrayRef<TargetNode> riscvNodes();
ArrayRef<TargetNode> rvvNodes();
ArrayRef<TargetNode> amdgpuNodes();

/// Lifts the current node, which is one of ISD's VP_ nodes.
Value *liftPredicated(NodeLifter &L);

/// What crosses a call or a return.
struct PassedValues {
  /// By physical register.
  std::map<unsigned, Value *> Registers;
  /// Those that are plain operands, as the x87's results are.
  SmallVector<Value *, 0> Loose;
  /// The arguments on the stack, if any.
  Value *Stack = nullptr;
};

/// What the DAGs of one function share.
struct Activation {
  const DAGFunction &Function;
  /// Scalable vectors are lifted as the fixed ones that they are at this.
  unsigned VScale = 0;
  PassedValues Given = {};
  DenseMap<unsigned, Value *> Virtuals = DenseMap<unsigned, Value *>();
  DenseMap<int64_t, Value *> Objects = DenseMap<int64_t, Value *>();
  /// Gives the start of the block with a number.
  function_ref<BasicBlock *(unsigned)> StartOf = {};
  /// Whether it is a model of a convention, whose accesses to constant
  /// addresses reach Parts. See Conventions.h.
  bool IsModel = false;
  std::map<uint64_t, Value *> Parts = {};
  /// If set, is called before a part is read.
  function_ref<void()> BeforeFetch = {};
};

/// A node that no row knows gives open bits, or if it may have an effect, stops
/// the interpreter.
class NodeLifter final : public OperationLifter {
public:
  /// \p Unknown gets the name of the first such node.
  NodeLifter(const DAGSnapshot &DAG, Activation &Frame, BitBuilder &B,
             const LiftOptions &Options, std::string &Unknown);

  /// Lifts up to the next call or return, and gives that. Null at the end.
  const DAGNode *advance();
  /// What that call or return passes, and the call's target.
  PassedValues passed();
  Value *callee() { return valueOf(Node->Operands[1]); }
  /// Gives the call its results.
  void receive(PassedValues Results) { Received[Node] = std::move(Results); }
  /// From here on the function cannot be interpreted, because of \p What.
  void stop(const Twine &What);
  Value *valueOf(NodeUse Use);

  // The rest is for rows.

  StringRef name() const override { return Node->Name; }
  IROpcode counterpart() const override { return Counterpart; }
  unsigned count() const override { return Slots.size(); }
  Type *type(unsigned Index) override { return B.integerType(realType(Index)); }
  /// The type that the DAG has, at the vscale.
  Type *realType(unsigned Index) override;
  Value *bits(unsigned Index) override;
  /// A type operand gives the width of its lanes.
  int64_t immediate(unsigned Index) override;
  void set(unsigned Index, Value *V) override;
  void branchIf(Value *Condition, unsigned Target) override;

  bool knowsMachine() const override;

  /// The node of an operand.
  const DAGNode &source(unsigned Index) const {
    return DAG.Nodes[slot(Index).Node];
  }
  bool isScalable(unsigned Index) const {
    return DAG.typeOf(slot(Index))->isScalableTy();
  }
  Type *atScale(Type *Ty);
  unsigned lanes(unsigned Index) { return B.laneCount(realType(Index)); }
  unsigned width(unsigned Index) {
    return realType(Index)->getScalarSizeInBits();
  }
  /// The result of \p Opcode of ISD, had it this node's first result and those
  /// of its \p Operands.
  Value *as(unsigned Opcode, ArrayRef<unsigned> Operands);
  /// A vector like operand \p Like, whose lane I is lane Choose(I) of \p First
  /// and \p Second in a row, or Zero, or Open.
  enum : int { Zero = -2, Open = -1 };
  Value *pickLanes(unsigned Like, Value *First, Value *Second,
                   function_ref<int(unsigned)> Choose);
  /// Compares by the condition code in operand \p Code.
  Value *compare(unsigned Left, unsigned Right, unsigned Code);
  /// The address that a leaf names, or that of its entry in the global offset
  /// table, in the result's type.
  Value *symbol(unsigned Index, bool FollowsEntry = false);
  Value *pointer(Value *Address);
  Value *load(Type *Ty, Value *Address);
  void store(Value *V, Value *Address);

  const DAGSnapshot &DAG;
  Activation &Frame;
  const DAGNode *Node = nullptr;
  /// See DAGProgram.
  function_ref<void(BuiltValue, Value *)> OnBuilt;
  /// Whether the DAG was built from what is known of registers once earlier
  /// DAGs are selected, and those are lifted as they were before.
  bool IsAhead = false;

private:
  TargetLowering::BooleanContent booleansOf(Type *Ty,
                                            bool OfReals) const override;
  NodeUse slot(unsigned Index) const {
    return Slots[std::min<size_t>(Index, Slots.size() - 1)];
  }
  void findNeeded();
  void liftNode();
  void showBuilt();
  Value *liftAs(unsigned Opcode);
  Value *liftOwn();
  Value *leaf(const DAGNode &Leaf);
  Value *addressOf(const DAGNode &Leaf, bool FollowsEntry);
  Value *stackObject(int64_t Number);
  void copyToRegister();
  Value *copyFromRegister();

  std::string &Unknown;
  std::vector<bool> IsNeeded;
  unsigned Next = 0;
  std::vector<SmallVector<Value *, 2>> Values;
  /// For each node within a call's sequence, the memory of its stack arguments.
  std::vector<Value *> Outgoing;
  DenseMap<const DAGNode *, PassedValues> Received;
  SmallVector<NodeUse, 8> Slots;
  IROpcode Counterpart;
};

/// The row of a node that means what \p Opcode does with those \p Operands.
template <unsigned Opcode, unsigned... Operands> Value *like(NodeLifter &L) {
  return L.as(Opcode, {Operands...});
}

/// The row of a node that changes nothing that the reference sees.
inline Value *doNothing(NodeLifter &) { return nullptr; }

/// The row of a node that gives the low bits of operand \p Index.
template <unsigned Index> Value *sameBits(NodeLifter &L) {
  return L.B.resize(L.bits(Index), L.type(0));
}

} // namespace iselfuzz
