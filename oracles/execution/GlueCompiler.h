// Compiles the callers and echoes that surround a function under test.

#pragma once

#include "target/compile/Compiler.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// How code of ours is compiled for \p Target.
CompileOptions glueOptions(TargetSpec Target, Selector Which = Selector::DAG,
                           unsigned OptLevel = 0);

class GlueCompiler {
public:
  explicit GlueCompiler(Compiler &Tools) : Tools(Tools) {}

  /// Each of \p Glue as an object, or "" if it does not compile.
  Expected<std::vector<std::string>>
  compileEach(ArrayRef<std::unique_ptr<Module>> Glue,
              const CompileOptions &Options);

private:
  Compiler &Tools;
  /// Programs often share a signature, and so their caller.
  StringMap<std::string> Compiled;
};

} // namespace iselfuzz
