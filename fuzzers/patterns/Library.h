// What is known of one feature set: its patterns, and which IR becomes which
// nodes. All of it depends on the feature set alone, so it is worked out once,
// when it is first needed, and threads share it.

#pragma once

#include "fuzzers/patterns/Sketch.h"
#include "target/patterns/Trials.h"

#include <map>
#include <mutex>
#include <set>

namespace iselfuzz::patterns {

/// A fragment, and what it became.
struct Lesson {
  std::string Text;
  /// Whether that was with its floating-point operations constrained.
  bool IsStrict = false;
  bool CallsTarget = false;
  Lowering Seen;
};

/// The lessons of the probes for one type.
struct Lessons {
  std::vector<Lesson> All;
  /// By opcode: the index of a lesson, and of such a node in it.
  DenseMap<unsigned, std::vector<std::pair<unsigned, uint16_t>>> Makers;
};

class Library {
public:
  static Expected<Library &> of(const TargetSpec &Target, Worker &Host);

  Expected<const Lessons &> lessonsFor(Type *Main, const Workshop &Shop,
                                       Worker &Host);

  PatternTrees Table;
  /// The indices of the patterns, by the type that each is mainly about.
  std::map<MVT::SimpleValueType, std::vector<unsigned>> ByType;

private:
  Error read(const TargetSpec &Target, Worker &Host);
  Expected<Lessons> learn(Type *Main, const Workshop &Shop, Worker &Host) const;

  std::mutex Lock;
  bool IsRead = false;
  /// The opcodes that patterns have.
  DenseSet<unsigned> Opcodes;
  /// The types whose constrained operations it selects.
  std::set<MVT::SimpleValueType> StrictTypes;
  /// The target's own that no pattern has, which must be lowered to nodes.
  std::vector<Intrinsic::ID> Lowered;
  std::map<MVT::SimpleValueType, Lessons> Learnt;
};

/// The intrinsic that node \p Index of \p Tree calls, or 0.
Intrinsic::ID intrinsicAt(const DAGTree &Tree, uint16_t Index);

} // namespace iselfuzz::patterns
