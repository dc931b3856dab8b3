// Turns a pattern into a fragment, from the root down. It guesses where the
// table leaves something out, so the fragment may not fire the pattern.

#pragma once

#include "fuzzers/patterns/Tiling.h"
#include "target/ops/Operation.h"

#include "llvm/CodeGen/ISDOpcodes.h"

namespace iselfuzz::patterns {

/// Gives the lessons for a type, and the fragment of a lesson.
struct Teacher {
  function_ref<const Lessons *(Type *)> LessonsFor;
  function_ref<const Module &(const Lesson &)> FragmentOf;
};

/// Which of the immediates that a predicate accepts is taken.
enum class RangeEnd : uint8_t { Any, Lowest, Highest };

struct Proposal {
  std::unique_ptr<Module> Fragment;
  /// What its program must be for it to work.
  bool IsStrict = false, NeedsMinSize = false;
  RangeEnd End = RangeEnd::Any;
};

/// Whether \p Node is an immediate that may have one of several values.
bool hasRange(const TreeNode &Node, const Workshop &Shop);

/// Nothing if no way is known to make one of its nodes.
std::optional<Proposal> compose(const PatternTree &Pattern,
                                const Workshop &Shop, const Teacher &Taught,
                                RangeEnd End, Random &Rng);

/// Each function returns null if it fails.
class Composer {
public:
  Composer(const DAGTree &Tree, const Workshop &Shop, const Teacher &Taught,
           RangeEnd End, Draft &D)
      : Tree(Tree), Shop(Shop), Taught(Taught), End(End), D(D), B(D.B),
        Rng(D.Rng), Built(Tree.size()) {}

  /// A value for node \p Index, of type \p Wanted if that is given.
  Value *build(uint16_t Index, Type *Wanted);

  bool IsStrict = false;

private:
  /// A node with its operands as IR has them: without a strict node's chain.
  struct Site {
    const TreeNode &Node;
    unsigned Opcode;
    ArrayRef<uint16_t> Operands;
    Type *Ty;
  };

  // Composer.cpp
  Type *knownType(uint16_t Index) const;
  Type *anyLegalType(function_ref<bool(Type *)> Suits);
  /// The type of an operand, which must suit, or else any that does.
  Type *operandType(const Site &At, unsigned Number,
                    function_ref<bool(Type *)> Suits);
  const TreeNode &operandNode(const Site &At, unsigned Number) const;
  Value *operand(const Site &At, unsigned Number, Type *Wanted);
  Value *convert(Value *V, Type *Wanted);
  Value *make(uint16_t Index, Type *Wanted);
  Value *fromLesson(uint16_t Index, Type *Ty, double MaxMisfit);
  Value *callIntrinsic(uint16_t Index, Type *Ty);

  // Leaves.cpp
  std::optional<int64_t> choiceFor(const TreeNode &Node);
  Constant *constant(const TreeNode &Node, Type *Ty);
  Value *leaf(const TreeNode &Node, Type *Ty);
  Value *complexOperand(Type *Ty);
  Value *address(const Site &At, unsigned Number, Type *Accessed);
  Value *addressAt(uint16_t Index, Type *Accessed);
  Value *anyAddress(Type *Accessed);

  // CommonNodes.cpp
  Value *commonNode(const Site &At);
  Value *lanewise(const Site &At, const Operation &Op);
  Value *conversion(const Site &At, const Operation &Op);
  Value *comparison(const Site &At);
  Value *laneMove(const Site &At);
  Value *subvector(const Site &At);
  Type *inMemory(const Site &At, Type *Ty, unsigned &Extension);
  Value *load(const Site &At);
  Value *store(const Site &At);
  Value *atomic(const Site &At);

  const DAGTree &Tree;
  const Workshop &Shop;
  const Teacher &Taught;
  const RangeEnd End;
  Draft &D;
  decltype(Draft::B) &B;
  Random &Rng;
  std::vector<Value *> Built;
};

} // namespace iselfuzz::patterns
