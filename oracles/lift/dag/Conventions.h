// Models of calling conventions, for lifting DAGs.
//
// The lifter knows no convention. It has the target build the DAG of a caller
// and of a callee that only move a signature's values from and to constant
// addresses, and lifts those too.

#pragma once

#include "target/explain/dag/Snapshot.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// The constant address of a scalar or vector. Those of the arguments are
/// counted first, and then those of the result.
inline uint64_t addressOfPart(unsigned Index) {
  return (Index + 1) * uint64_t(1024);
}

struct ConventionModel {
  DAGFunction Function;
  DAGSnapshot DAG;
};

class Conventions {
public:
  /// Compiles a module, and gives each function's DAG as it is built. Nothing
  /// if the target fails to.
  using Builder = std::function<std::optional<ConventionModel>(const Module &)>;

  /// For the calls of and in \p F.
  Conventions(const Function &F, Builder Build)
      : F(F), Build(std::move(Build)) {}

  /// These are null if there is no model.
  const ConventionModel *caller();
  const ConventionModel *calleeOf(const DAGCall &Call);
  /// From now on, a model that was not asked for yet is not made.
  void close() { Build = nullptr; }

  /// The instruction of a call that has one.
  const CallBase &siteOf(const DAGCall &Call) const;

private:
  using Key = std::tuple<bool, FunctionType *, CallingConv::ID, void *>;

  const ConventionModel *model(bool IsCaller, FunctionType *Signature,
                               CallingConv::ID Convention,
                               AttributeList Attributes);

  const Function &F;
  Builder Build;
  std::map<Key, std::optional<ConventionModel>> Models;
};

/// Those of \p All that decide how the arguments and the result travel.
AttributeList passingAttributes(AttributeList All,
                                const FunctionType &Signature);

} // namespace iselfuzz
