// Copies of SelectionDAGs that outlive the compile. Their types and constants
// belong to a context of the watcher's.

#pragma once

#include "support/LLVM.h"
#include "target/explain/Blame.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/FMF.h"

#include <map>

namespace iselfuzz {

/// A result of the node at an index of a snapshot.
struct NodeUse {
  unsigned Node = 0, Result = 0;
};

/// A call that the target has lowered.
struct DAGCall {
  /// Empty for an indirect call.
  std::string Callee;
  /// Its place among the function's instructions. None for a helper's call.
  std::optional<unsigned> Instruction;
  bool IsTail = false, KeepsToC = true;
};

struct DAGAccess {
  /// The type in memory.
  Type *Ty = nullptr;
  unsigned Space = 0;
  ISD::LoadExtType Extension = ISD::NON_EXTLOAD;
  ISD::MemIndexedMode Indexing = ISD::UNINDEXED;
  AtomicOrdering Ordering = AtomicOrdering::NotAtomic;
  bool IsVolatile = false, Writes = false;
  /// Whether the lanes that are on lie next to each other.
  bool IsPacked = false;
  bool HasSignedIndex = false;
};

struct DAGNode {
  unsigned Opcode = 0;
  /// As LLVM prints it, such as "add", "X86ISD::CMOV" or "llvm.amdgcn.rcp".
  std::string Name;
  /// Counts the function's nodes as they are made.
  unsigned Serial = 0;
  /// A chain has the label type, and glue or an untyped value the token type.
  SmallVector<Type *, 2> Types;
  SmallVector<NodeUse, 3> Operands;
  /// As a MachineInstr has them.
  uint32_t Flags = 0;
  FastMathFlags Fast;
  /// Whether the compiler holds its value in other nodes by now, and this one
  /// only puts those together again.
  bool IsStandIn = false;
  bool IsReturn = false;

  // What leaves hold.
  Constant *Contents = nullptr;
  /// A register, a stack object, a block, a jump table or a condition code.
  int64_t Number = 0;
  /// The physical register that a virtual one starts as.
  unsigned LiveIn = 0;
  /// From Symbol or Contents, in bytes. That of a subregister is in bits.
  int64_t Offset = 0;
  std::string Symbol;
  /// Whether it stands for the symbol's entry in the global offset table.
  bool IsEntry = false;
  /// That of a type operand.
  Type *Named = nullptr;

  /// A shuffle's mask, or the two address spaces of a cast.
  SmallVector<int, 0> Mask;
  std::optional<DAGAccess> Access;
  std::optional<DAGCall> Call;

  bool hasChain() const { return any_of(Types, std::mem_fn(&Type::isLabelTy)); }
};

/// A value of the IR, as the builder has nodes for it.
struct BuiltValue {
  enum Kind { Argument, Result } Role = Result;
  /// Among the function's arguments, or its instructions.
  unsigned Place = 0;
  /// Whether it has come from another block.
  bool IsImport = false;
  auto operator<=>(const BuiltValue &) const = default;
};

/// One block's DAG at one moment.
struct DAGSnapshot {
  /// Operands come before their users. Empty while the DAG has a cycle.
  std::vector<DAGNode> Nodes;
  unsigned Root = 0;
  /// The block that it is selected into.
  unsigned Block = 0;
  std::map<BuiltValue, NodeUse> Built;

  const DAGNode &operand(const DAGNode &Node, unsigned Index) const {
    return Nodes[Node.Operands[Index].Node];
  }
  Type *typeOf(NodeUse Use) const { return Nodes[Use.Node].Types[Use.Result]; }
};

/// What a function's DAGs refer to, once all of them are selected.
struct DAGFunction {
  struct Phi {
    unsigned Result = 0;
    /// The register that comes from each block.
    std::map<unsigned, unsigned> Incoming;
  };
  struct Block {
    unsigned Number = 0;
    std::vector<Phi> Phis;
    std::vector<unsigned> Successors;
  };
  struct StackObject {
    int64_t Offset = 0;
    uint64_t Size = 0;
    Align Alignment;
    bool Scales = false;
  };

  /// In their order in the function.
  std::vector<Block> Blocks;
  std::vector<std::vector<unsigned>> JumpTables;
  /// Those with negative numbers lie among the caller's outgoing arguments.
  std::map<int64_t, StackObject> Objects;
  /// The physical registers that virtual ones start as, for phis.
  std::vector<std::pair<unsigned, unsigned>> LiveIns;
  unsigned StackPointer = 0;
  /// For scalars that compare integers, those that compare reals, and vectors.
  std::array<TargetLowering::BooleanContent, 3> Booleans{};
  ISD::NodeType AtomicExtension = ISD::ANY_EXTEND;
};

/// Copies what a node holds into another context.
class NodeCopier {
public:
  NodeCopier(const SelectionDAG &DAG, LLVMContext &Into)
      : DAG(DAG), Into(Into) {}

  /// All but its serial, its operands and its call.
  DAGNode copy(const SDNode &Node);
  Type *copy(EVT Ty) const;
  DAGFunction copy(const MachineFunction &MF);

private:
  /// Null if it holds an address.
  Constant *copy(const Constant &Original) const;
  void copyLeaf(const SDNode &Node, DAGNode &Copy);

  const SelectionDAG &DAG;
  LLVMContext &Into;
};

/// A line as LLVM's dumps have it, or "" for a leaf.
std::string nodeLine(const DAGSnapshot &DAG, const DAGNode &Node);

BlamedStep stepOf(const DAGNode &Node);

/// Such as "v4i32".
std::string valueTypeName(Type *Ty);

} // namespace iselfuzz
