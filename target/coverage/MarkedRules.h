// Makes GlobalISel's match tables say which of their rules fire.
// docs/internals/coverage.md has the method.

#pragma once

#include "target/coverage/Coverage.h"
#include "target/coverage/RuleTable.h"
#include "target/explain/Hooked.h"

#include "llvm/ADT/DenseSet.h"

namespace iselfuzz {

/// What a table's interpreter makes of the numbers in the table.
struct RuleTerms {
  /// The sets of features that the subtarget has.
  DenseSet<unsigned> Features;
  DenseMap<unsigned, LLT> Types;
};

class MarkedTable {
public:
  /// Marks the table of \p Executor, unless that was done. Null if it has no
  /// table, or one that cannot be read or patched.
  static MarkedTable *of(const GIMatchTableExecutor &Executor);

  /// The rules as they were before marking.
  void forEachRule(function_ref<void(RuleSteps)> Visit) const;
  /// Rules of a combiner that share a number share this too.
  Feature featureOf(RuleSteps Rule) const;

  /// Has the table's next run tell the active RuleWatch its terms.
  void askForTerms();
  /// Call once they are told, or are no longer wanted.
  void stopAsking();

private:
  MarkedTable(uint8_t *Live, size_t Size);
  bool mark();
  std::optional<uint32_t> writeQuestions() const;

  uint8_t *Live;
  const std::vector<uint8_t> Original;
  const uint32_t Hash;
  std::optional<uint32_t> Questions;
  /// The first bytes of the table, while a jump to the questions is there.
  std::vector<uint8_t> Displaced;
};

/// Hears the marks of this thread's compiles for as long as it lives.
class RuleWatch final : public Hooked<RuleWatch> {
public:
  /// Call after each machine pass, up to selection.
  void notePass(const MachineFunction &MF);
  /// Marks the table of a pass that is about to run.
  void noteExecutor(const GIMatchTableExecutor &Executor);
  /// For the hook. \p Type answers a question for one.
  void noteMark(uint64_t Mark, LLT Type);

  Coverage fired() const;

  /// If set, each table is asked for its terms.
  std::function<void(const MarkedTable &, const RuleTerms &)> OnTerms;

  RuleWatch() = default;
  ~RuleWatch() { stopAsking(); }

private:
  void stopAsking();

  DenseSet<Feature> Fired;
  /// The last rule, whose C++ may yet refuse.
  std::optional<Feature> Pending;
  MarkedTable *Asking = nullptr;
  RuleTerms Terms;
};

} // namespace iselfuzz
