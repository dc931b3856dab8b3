// LLVM's interpreter does not say where it stopped. So it is given a copy of
// the table in which each entry, once its checks have passed, asks the DAG for
// two registers without a type. Their numbers spell the entry's offset, and a
// hook takes them without making a node.

#include "target/coverage/FiredPattern.h"

#include "support/compat/Hooks.h"
#include "target/explain/dag/MatcherTable.h"

#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

/// The offset so far. A fatal error may end a match, so it points to no frame.
static thread_local std::optional<uint32_t> Fired;

static void mark(size_t Offset, std::vector<uint8_t> &Steps) {
  for (size_t Half : {Offset >> 16, Offset})
    Steps.insert(Steps.end(),
                 {SelectionDAGISel::OPC_EmitRegister2,
                  MVT::INVALID_SIMPLE_VALUE_TYPE, static_cast<uint8_t>(Half),
                  static_cast<uint8_t>(Half >> 8)});
}

/// A selector's index into its own table, which must not serve for a copy.
static std::vector<unsigned> &indexOf(SelectionDAGISel &Selector);

// An explicit instantiation may name a private member.
template <auto Member> struct IndexAccess {
  friend std::vector<unsigned> &indexOf(SelectionDAGISel &Selector) {
    return Selector.*Member;
  }
};
template struct IndexAccess<&SelectionDAGISel::OpcodeOffset>;

static ArrayRef<uint8_t> markedTable(const MatchAttempt &Attempt) {
  static thread_local DenseMap<std::pair<const uint8_t *, unsigned>,
                               std::vector<uint8_t>>
      Copies;
  auto [Copy, IsNew] =
      Copies.try_emplace({Attempt.Table.data(), Attempt.Node->getOpcode()});
  if (IsNew)
    consumeError(markedPatterns(Attempt, mark).moveInto(Copy->second));
  return Copy->second;
}

std::optional<uint32_t> matchAndTell(const MatchAttempt &Attempt,
                                     TableInterpreter Match) {
  ArrayRef<uint8_t> Marked = markedTable(Attempt);
  if (Marked.empty()) {
    Match(Attempt.Table);
    return std::nullopt;
  }
  SaveAndRestore Outer(Fired, std::optional<uint32_t>());
  std::vector<unsigned> Index = std::exchange(indexOf(*Attempt.Selector), {});
  Match(Marked);
  indexOf(*Attempt.Selector) = std::move(Index);
  return Fired;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using RegisterHook = SDValue(SelectionDAG &, Register, EVT);
RegisterHook realGetRegister asm("__real_" GET_REGISTER);
RegisterHook hookGetRegister asm("__wrap_" GET_REGISTER);

SDValue hookGetRegister(SelectionDAG &DAG, Register Number, EVT Type) {
  if (Type != EVT())
    return realGetRegister(DAG, Number, Type);
  Fired = Fired.value_or(0) << 16 | Number.id();
  return {};
}

} // namespace iselfuzz
