#include "oracles/source/SourceFile.h"

#include "oracles/interp/Hosted.h"
#include "oracles/source/Hosting.h"
#include "support/Files.h"
#include "target/ir/IRLimits.h"
#include "target/ir/IRText.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static bool isCxxFileName(StringRef Path) {
  return is_contained<StringRef>({".cc", ".cpp", ".cxx", ".c++", ".C", ".ii"},
                                 sys::path::extension(Path));
}

bool isSourceFileName(StringRef Path) {
  return Path.ends_with(".c") || Path.ends_with(".i") || isCxxFileName(Path);
}

/// What follows \p Prefix in the last of \p Words that starts with it.
static std::optional<StringRef> lastValue(ArrayRef<std::string> Words,
                                          StringRef Prefix) {
  for (StringRef Word : reverse(Words))
    if (Word.consume_front(Prefix))
      return Word;
  return std::nullopt;
}

std::string ClangFlags::tripleName() const {
  StringRef Named;
  for (auto [Index, Word] : enumerate(Words))
    if (Word == "-target" && Index + 1 < Words.size())
      Named = Words[Index + 1];
    else if (Word.starts_with("--target="))
      Named = StringRef(Word).split('=').second;
  if (!Named.empty())
    return Triple::normalize(Named);
  return StringSwitch<const char *>(lastValue(Words, "-march=").value_or(""))
      .StartsWith("rv32", "riscv32-unknown-linux-gnu")
      .StartsWith("rv64", "riscv64-unknown-linux-gnu")
      .StartsWith("rva2", "riscv64-unknown-linux-gnu")
      .StartsWith("armv8-m", "")
      .StartsWith("armv8.1-m", "")
      .StartsWith("armv8", "aarch64-unknown-linux-gnu")
      .StartsWith("armv9", "aarch64-unknown-linux-gnu")
      .Default("");
}

bool ClangFlags::namesProcessor() const {
  return lastValue(Words, "-march=") || lastValue(Words, "-mcpu=");
}

unsigned ClangFlags::optLevel() const {
  StringRef Level = lastValue(Words, "-O").value_or("2");
  if (Level == "0")
    return 0;
  if (is_contained<StringRef>({"", "1", "g"}, Level))
    return 1;
  return is_contained<StringRef>({"2", "s", "z"}, Level) ? 2 : 3;
}

/// The user's flags come after ours, and so have the last word.
static CommandWords commandFor(StringRef Path, const ClangFlags &Flags,
                               const TargetSpec &Target) {
  // Else the selectors would run at -O0 whatever is asked for.
  CommandWords Command{"--target=" + Target.TripleName, "-O2", "-Xclang",
                       "-disable-O0-optnone"};
  append_range(Command, processorFlags(Target));
  if (!Target.ABI.empty() && !Target.Features.empty() &&
      !Flags.namesProcessor())
    Command.push_back("-mabi=" + Target.ABI);
  append_range(Command, Flags.Words);
  if (!isCxxFileName(Path) && !lastValue(Flags.Words, "--sysroot") &&
      !lastValue(Flags.Words, "-nostd") && !lastValue(Flags.Words, "-x"))
    append_range(Command, headerFlags(Triple(Target.TripleName)));
  Command.push_back((Path.starts_with("-") ? "./" : "") + Path.str());
  return Command;
}

static Error adviseOnHeaders(Error Failure, StringRef Path,
                             const TargetSpec &Target) {
  std::string Message = toString(std::move(Failure));
  // The host's headers are found for any target, and then lack their parts.
  const Regex Standard(
      "'((bits|gnu|asm|sys)/[^']*|[a-z_]+|(std[a-z]+|string|math|assert|ctype|"
      "errno|time|inttypes|unistd)\\.h)' file not found");
  if (Standard.match(Message))
    Message +=
        "\n" + adviceOnHeaders(Triple(Target.TripleName), isCxxFileName(Path));
  return createStringError(Message);
}

/// \p Optimized is what clang made with \p Command.
static Expected<ProgramReport> examine(CommandWords Command,
                                       const Module &Optimized,
                                       const TargetSpec &Target,
                                       Compiler &Compile) {
  append_range(Command, CommandWords{"-O0", "-gline-tables-only",
                                     "-fno-fast-math", "-ffp-contract=on"});
  // Such as what only builds with optimisation.
  std::optional<std::string> Text = expectedToOptional(runClang(Command));
  LLVMContext Context;
  SMDiagnostic Mistake;
  std::unique_ptr<Module> Plain =
      Text ? parseAssemblyString(*Text, Mistake, Context) : nullptr;
  const Function *Main = Plain ? Plain->getFunction("main") : nullptr;
  if (!Main || Main->isDeclaration() || errorToBool(checkModuleLimits(*Plain)))
    return ProgramReport{.Note = "not checked for undefined behaviour: clang "
                                 "gives no usable IR at -O0"};
  host(*Plain);
  if (Error Failure = settleContraction(*Plain, Target, Compile))
    return Failure;
  TargetSemantics Semantics = Target.Semantics;
  if (Attribute Scale =
          Optimized.getFunction("main")->getFnAttribute(Attribute::VScaleRange);
      Scale.isValid())
    Semantics.VScales = {Scale.getVScaleRangeMin()};
  return checkProgram(*Plain, Optimized, Semantics);
}

/// An input cannot give \p Each a function to call.
static Error provideCallbacks(FunctionCase &Each) {
  LLVMContext Context;
  auto M = parseIR(Each.Case.Text, Each.Name, Context);
  if (!M)
    return M.takeError();
  const Function &F = *(*M)->getFunction(Each.Name);
  if (!isProgramEntry(F) && !F.arg_empty() && standInForCallbacks(**M))
    Each.Case.Text = printIR(**M);
  return Error::success();
}

static Error buildWhole(SourceFile &File, StringRef Path,
                        const ClangFlags &Flags, const TargetSpec &Target,
                        Compiler &Compile) {
  if (std::string Named = Flags.tripleName();
      !Named.empty() &&
      Triple(Named).getArch() != Triple(Target.TripleName).getArch())
    return createStringError("clang's flags are for " + Named +
                             ", but the target is " + Target.TripleName);
  CommandWords Command = commandFor(Path, Flags, Target);
  Expected<std::string> Text = runClang(Command);
  if (!Text)
    return adviseOnHeaders(Text.takeError(), Path, Target);
  if (Error Failure = checkTextNesting(*Text, "clang's output"))
    return Failure;
  LLVMContext Context;
  auto Parsed = parseIR(*Text, "clang's output", Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  // As with -m32.
  if (Triple Made(M.getTargetTriple());
      Made.isArch64Bit() != Triple(Target.TripleName).isArch64Bit())
    return createStringError("clang's flags are for " + Made.str() +
                             ", but the target is " + Target.TripleName);
  host(M);
  if (Error Failure = settleContraction(M, Target, Compile))
    return Failure;
  if (const Function *Main = M.getFunction("main");
      Main && !Main->isDeclaration() && isProgramEntry(*Main)) {
    if (Error Failure =
            examine(Command, M, Target, Compile).moveInto(File.Program))
      return Failure;
    // So that a reduction soon drops an edit after which it never ends.
    if (File.Program.Steps && Main->arg_empty())
      markHosted(M, 2 * File.Program.Steps + InterpreterOptions().MaxSteps);
  }
  File.Whole = {CaseKind::IR, printIR(M)};
  return Error::success();
}

Expected<SourceFile> SourceFile::compile(StringRef Path,
                                         const ClangFlags &Flags,
                                         const TargetSpec &Target,
                                         Compiler &Compile) {
  if (Error Failure = readFile(Path, limits::FileBytes).takeError())
    return Failure;
  SourceFile File;
  if (Error Failure = buildWhole(File, Path, Flags, Target, Compile))
    return createFileError(Path, std::move(Failure));
  CaseFile IR{Path.str(), File.Whole, Target.TripleName};
  if (Error Failure = IR.functions(Target, /*OwnProcessor=*/true, Compile.Host)
                          .moveInto(File.Functions))
    return Failure;
  erase_if(File.Functions, [](const FunctionCase &Each) {
    return Each.Name.starts_with(WrapperPrefix);
  });
  for (FunctionCase &Each : File.Functions)
    if (Each.TooLarge.empty())
      if (Error Failure = provideCallbacks(Each))
        return createFileError(Path, std::move(Failure));
  return File;
}

} // namespace iselfuzz
