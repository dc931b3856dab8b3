// Finds this program's code for a function of LLVM's source.

#pragma once

#include "target/coverage/ProgramCode.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz {

/// The function of the source that a symbol's code was written in.
struct SymbolOrigin {
  /// Without "llvm::", anonymous namespaces and template arguments.
  std::string Name;
  /// Or another function that is made for a type that is local to it.
  bool IsLambda = false;
};
SymbolOrigin originOf(StringRef Symbol);

class FunctionIndex {
public:
  /// \p Functions are sorted by address, and must outlive the index.
  explicit FunctionIndex(ArrayRef<CodeFunction> Functions);

  struct Match {
    /// One for each overload, instance, and piece that the compiler split off.
    std::vector<const CodeFunction *> Bodies;
    std::vector<const CodeFunction *> Lambdas;
  };
  /// The code of the function \p Name in the source file \p File. Unless
  /// \p IsWholeName, it may be in a class or namespace that is not given.
  Match find(StringRef Name, StringRef File, bool IsWholeName) const;

private:
  struct Entry {
    SymbolOrigin Origin;
    size_t Place;
  };
  bool liesIn(StringRef Backend, size_t Place) const;

  ArrayRef<CodeFunction> Functions;
  /// By the last part of the name.
  StringMap<std::vector<Entry>> Entries;
};

} // namespace iselfuzz
