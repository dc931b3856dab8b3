// iselfuzz gen

#include "cli/LimitOptions.h"
#include "cli/TargetOptions.h"
#include "fuzzers/focus/FocusPlan.h"
#include "fuzzers/registry/Generators.h"
#include "support/Files.h"
#include "support/Worker.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> generate();
static Command Gen("gen", "Generate test cases", generate);
static TargetFlags Targets(Gen);
static LimitFlags Limits(Gen);
static ValueOption<std::string> GeneratorName(Gen, "gen",
                                              cl::desc("The generator"),
                                              cl::value_desc("name"),
                                              cl::init("ir"));
static ValueOption<uint64_t>
    Seed(Gen, "seed", cl::desc("The same seed gives the same cases"));
static ValueOption<unsigned>
    Count(Gen, "count", cl::desc("How many cases (default 1)"), cl::init(1));
static ValueOption<std::string>
    Out(Gen, "out",
        cl::desc("Write a file for each case, not to standard output"),
        cl::value_desc("folder"));
static ValueOption<bool> Json(Gen, "json", cl::desc("Write JSON Lines"));

/// All of the cases are in memory at once.
static constexpr unsigned MaxCount = 1'000'000;

static Error emit(const TestCase &Case, size_t Index,
                  const TargetSpec &Target) {
  std::string Name =
      formatv("{0}-{1}-{2}{3}", GeneratorName.getValue(), Seed.getValue(),
              formatv("{0,0+6}", Index), Case.extension());
  json::Object Line{{"generator", GeneratorName.getValue()},
                    {"target", Target.Name},
                    {"seed", Seed.getValue()},
                    {"index", Index}};
  if (!Out.empty()) {
    std::string Path = joinPath(Out, Name);
    if (Error Failure = writeFile(Path, Case.Text))
      return Failure;
    Line["path"] = json::fixUTF8(Path);
  } else if (Json) {
    Line["text"] = Case.Text;
  } else {
    // A comment that LLVM's split-file takes for the start of a file.
    if (Count > 1)
      outs() << (Case.Kind == CaseKind::IR ? ";--- " : "#--- ") << Name << '\n';
    outs() << Case.Text;
  }
  if (Json)
    outs() << json::Value(std::move(Line)) << '\n';
  return Error::success();
}

static Expected<ExitStatus> generate() {
  if (Count > MaxCount)
    return createStringError("--count must be at most " + Twine(MaxCount));
  auto Source = findGenerator(GeneratorName);
  if (!Source)
    return Source.takeError();
  std::vector<std::vector<TargetSpec>> Chosen(1);
  if (Error Failure = Targets.target().moveInto(Chosen[0].emplace_back()))
    return Failure;
  if (Error Failure = Limits.applyTo(Chosen))
    return Failure;
  const TargetSpec Target = Chosen[0][0];
  if (!(*Source)->Needs.empty() &&
      (*Source)->weightOn(Target, LLVM_VERSION_MAJOR) == 0)
    return createStringError("--gen " + (*Source)->Name + " needs " +
                             (*Source)->Needs);
  Worker Host;
  auto Focused = FocusPlan::create(Limits.focus(), Chosen, *Source,
                                   LLVM_VERSION_MAJOR, Host);
  if (!Focused)
    return Focused.takeError();
  if (!Out.empty())
    if (Error Failure = createFolder(Out))
      return Failure;

  auto Programs = (*Source)->Generate({.Target = Target,
                                       .Seed = Seed,
                                       .Count = Count,
                                       .Holds = Focused->on(Target)},
                                      Host);
  if (!Programs)
    return Programs.takeError();
  for (auto [Index, Made] : enumerate(*Programs))
    if (Error Failure = emit(Made.Case, Index, Target))
      return Failure;
  return ExitStatus::NothingFound;
}

} // namespace iselfuzz
