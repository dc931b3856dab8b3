// Programs of Csmith, as the IR that clang makes of them. Both tools run as
// children of this process.

#include "fuzzers/Generator.h"
#include "fuzzers/steering/Traits.h"
#include "oracles/judge/CaseFile.h"
#include "support/Files.h"
#include "support/Process.h"
#include "target/ir/IRText.h"
#include "target/source/Clang.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

using Arguments = std::vector<std::string>;

/// For each run of either tool. Hardly any comes near it.
static constexpr Budget ToolBudget{.CpuSeconds = 20, .MemoryMiB = 2048};

namespace {
struct Tools {
  std::string Csmith, Clang;
  /// The folder of Csmith's safe_math.h.
  std::string Headers;
  /// The folder of our csmith.h. Csmith runs in it, and so finds a
  /// platform.info and does not write one.
  std::string Runtime = resourcePath("share/iselfuzz/csmith");

  static Expected<Tools> find();
};

/// What differs from one program to the next.
struct Options {
  Arguments Csmith, Clang;
};
} // namespace

static Error missing(const Twine &What, const Twine &Package) {
  return createStringError("--gen csmith needs " + What +
                           ", which was not found; install " + Package);
}

static Error findTool(const std::string &Name, std::string &Path) {
  SmallString<128> Real;
  auto Found = expectedToOptional(findProgram(Name));
  if (!Found || sys::fs::real_path(*Found, Real))
    return missing("the program " + Name, "the package of that name");
  Path = Real.str();
  return Error::success();
}

Expected<Tools> Tools::find() {
  Tools Found;
  if (Error Failure = findTool("csmith", Found.Csmith))
    return Failure;
  if (Error Failure = findClang().moveInto(Found.Clang))
    return createStringError("--gen csmith needs " +
                             toString(std::move(Failure)));
  StringRef Prefix =
      sys::path::parent_path(sys::path::parent_path(Found.Csmith));
  for (const char *Folder :
       {"include/csmith", "include/csmith-2.3.0", "include"})
    if (Found.Headers = joinPath(Prefix, Folder);
        sys::fs::exists(joinPath(Found.Headers, "safe_math.h")))
      return Found;
  return missing(joinPath(Prefix, "include/csmith/safe_math.h"),
                 "libcsmith-dev");
}

static Options drawOptions(Random &Rng) {
  static const Arguments Levels[] = {
      // Or the selectors would run at -O0 whatever the campaign asks for.
      {"-O0", "-Xclang", "-disable-O0-optnone"},
      // Like -O0, but with lifetime markers and type-based alias tags.
      {"-O1", "-Xclang", "-disable-llvm-passes"},
      {"-O1"},
      {"-O2"},
      {"-O2"},
      {"-O3"},
      {"-O3"},
      {"-Os"},
      {"-Oz"}};
  // Csmith keeps 32 bits of a seed.
  Options Drawn{{"--seed", utostr(Rng.next() >> 32), "--no-argc", "--max-funcs",
                 utostr(Rng.pick({2, 3, 4, 6}))},
                Rng.pick(Levels)};
  // Csmith points into packed structs, where clang would assume alignment.
  if (Rng.chance(0.3))
    Drawn.Clang.emplace_back("-fmax-type-align=1");
  else
    Drawn.Csmith.emplace_back("--no-packed-struct");
  if (Rng.chance(0.5))
    Drawn.Clang.emplace_back("-DEXPORT_ALL");
  return Drawn;
}

static Arguments clangCommand(const Tools &With, const TargetSpec &Target) {
  Arguments Command = {With.Clang,
                       "--target=" + Target.TripleName,
                       "-ffreestanding",
                       "-nostdlibinc",
                       "-nogpulib",
                       "-I" + With.Runtime,
                       "-idirafter",
                       With.Headers,
                       "-w",
                       "-Qunused-arguments",
                       "-fno-crash-diagnostics",
                       "-Wno-incompatible-pointer-types",
                       "-fno-stack-protector",
                       "-S",
                       "-emit-llvm",
                       "-o",
                       "-",
                       "-xc",
                       "-"};
  append_range(Command, processorFlags(Target));
  return Command;
}

static Expected<std::string> outputOf(StringRef Tool, const Arguments &Command,
                                      StringRef Input) {
  Expected<ProgramResult> Run = runProgram(Command, Input, ToolBudget);
  if (!Run)
    return Run.takeError();
  if (Run->End.succeeded())
    return std::move(Run->Output);
  StringRef Cause = StringRef(Run->End.Errors).trim();
  if (size_t First = Cause.find("error:"); First != StringRef::npos)
    Cause = Cause.substr(First);
  return createStringError(Tool + " ended with " + Run->End.describe() +
                           (Cause.empty() ? "" : ": ") +
                           Cause.split('\n').first);
}

static Expected<Program> drawProgram(const Tools &With,
                                     const TargetSpec &Target, uint64_t Seed) {
  constexpr size_t MaxBytes = 1 << 20;
  Random Rng(Seed);
  Options Drawn = drawOptions(Rng);
  Arguments Command = {"/usr/bin/env", "-C", With.Runtime, With.Csmith};
  append_range(Command, Drawn.Csmith);
  Expected<std::string> Source = outputOf("csmith", Command, "");
  if (!Source)
    return Source.takeError();
  Command = clangCommand(With, Target);
  append_range(Command, Drawn.Clang);
  Expected<std::string> IR = outputOf("clang", Command, *Source);
  if (!IR)
    return IR.takeError();
  if (IR->size() > MaxBytes)
    return createStringError("clang made more than 1 MiB of IR");

  LLVMContext Context;
  auto M = parseIR(*IR, "clang's output", Context, &Target);
  if (!M)
    return M.takeError();
  if (!(*M)->getFunction("f"))
    return createStringError("csmith made no main()");
  dropProcessor(**M);
  // Such as the version of clang.
  while (!(*M)->named_metadata_empty())
    (*M)->eraseNamedMetadata(&*(*M)->named_metadata_begin());
  return Program{{CaseKind::IR, "; csmith " + join(Drawn.Csmith, " ") +
                                    " | clang " + join(Drawn.Clang, " ") +
                                    "\n" + printIR(**M)},
                 traitsOf(**M, Target.FeatureSet)};
}

static Expected<std::vector<Program>>
generateCsmith(const GeneratorRequest &Request, Worker &) {
  // Either tool fails on a rare program, and a broken one fails on all.
  constexpr unsigned Draws = 4;
  Expected<Tools> With = Tools::find();
  if (!With)
    return With.takeError();
  std::vector<Program> Programs;
  for (unsigned Draw = 0; Programs.size() != Request.Count;) {
    uint64_t Seed = Random::deriveSeed(Request.Seed, Programs.size());
    Expected<Program> Drawn =
        drawProgram(*With, Request.Target, Random::deriveSeed(Seed, Draw));
    if (Drawn) {
      Programs.push_back(std::move(*Drawn));
      Draw = 0;
    } else if (childrenAbandoned()) {
      consumeError(Drawn.takeError());
      break;
    } else if (std::string Cause = toString(Drawn.takeError());
               ++Draw == Draws) {
      return createStringError("--gen csmith fails for " +
                               Request.Target.label() + ": " + Cause);
    }
  }
  return Programs;
}

extern constexpr Generator CsmithGenerator{
    .Name = "csmith", .Generate = generateCsmith, .Cost = 100};

} // namespace iselfuzz
