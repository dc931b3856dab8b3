#include "oracles/execution/GlueCompiler.h"

#include "target/ir/IRText.h"
#include "target/profile/LlcOptions.h"
#include "target/versions/OlderIR.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

CompileOptions glueOptions(TargetSpec Target, Selector Which,
                           unsigned OptLevel) {
  erase_if(Target.LlcOptions, [](StringRef Option) {
    return optionName(Option) == "fast-isel-abort";
  });
  return {std::move(Target), OptLevel, Which, CompileMode::Quick};
}

/// "" if \p Tools cannot read \p Glue in any form.
static std::string printGlue(const Module &Glue, const Toolchain &Tools) {
  if (Tools.isLinked())
    return printIR(Glue);
  return expectedToOptional(printIRFor(Tools.Major, Glue)).value_or("");
}

Expected<std::vector<std::string>>
GlueCompiler::compileEach(ArrayRef<std::unique_ptr<Module>> Glue,
                          const CompileOptions &Options) {
  constexpr unsigned MaxKept = 4096;
  if (Compiled.size() >= MaxKept)
    Compiled.clear();
  std::string Setting = formatv("{0} {1} {2} ", Options.Target.machineKey(),
                                Options.OptLevel, nameOf(Options.Which));
  std::vector<TestCase> Missing;
  SmallVector<std::string *> Objects, Unfilled;
  for (const std::unique_ptr<Module> &Each : Glue) {
    std::string Text = printGlue(*Each, Tools.Tools);
    auto [Entry, IsNew] = Compiled.try_emplace(Setting + Text);
    Objects.push_back(&Entry->second);
    if (IsNew && !Text.empty()) {
      Missing.push_back({CaseKind::IR, std::move(Text)});
      Unfilled.push_back(&Entry->second);
    }
  }
  auto Results = Tools.compileEach(Missing, Options);
  if (!Results) {
    Compiled.clear();
    return Results.takeError();
  }
  for (auto [Object, Result] : zip_equal(Unfilled, *Results))
    *Object = std::move(Result.Output);
  auto Filled = make_pointee_range(Objects);
  return std::vector<std::string>(Filled.begin(), Filled.end());
}

} // namespace iselfuzz
