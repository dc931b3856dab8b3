// A libFuzzer target for the parser of ours that ISELFUZZ_PARSER names.
// scripts/sanitize.sh runs it on each.

#include "fuzzers/campaign/Journal.h"
#include "fuzzers/campaign/Reached.h"
#include "fuzzers/campaign/Witnesses.h"
#include "fuzzers/sweep/SweepResult.h"
#include "oracles/inputs/InputText.h"
#include "support/Files.h"
#include "target/compile/CompileFailure.h"
#include "target/exec/Simulator.h"
#include "target/patterns/Inference.h"
#include "target/patterns/TableGen.h"
#include "target/profile/Profile.h"
#include "triage/store/Finding.h"
#include "triage/store/KnownFailures.h"
#include "triage/store/RunRecord.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

using namespace iselfuzz;

/// The path of a file in memory that holds \p Bytes until the next call.
static std::string asFile(StringRef Bytes) {
  static int File = memfd_create("input", 0);
  if (ftruncate(File, 0) != 0 ||
      pwrite(File, Bytes.data(), Bytes.size(), 0) < 0)
    report_fatal_error("cannot write the input");
  return ("/proc/" + Twine(getpid()) + "/fd/" + Twine(File)).str();
}

static void require(bool Holds, const char *What) {
  if (!Holds)
    report_fatal_error(What);
}

static void fuzzArguments(StringRef Bytes) {
  static LLVMContext Context;
  static SMDiagnostic Mistake;
  static std::unique_ptr<Module> M = parseAssemblyString(R"(
    @g = external global [2 x i32]
    define void @f(i96 %a, <2 x half> %b, { i1, [1 x double] } %c, ptr %d) {
      ret void
    })",
                                                         Mistake, Context);
  const Function &F = *M->getFunction("f");
  std::optional<CallInput> Input = expectedToOptional(parseInput(Bytes, F));
  if (!Input)
    return;
  std::string Text = formatInput(*Input, F);
  Input = expectedToOptional(parseInput(Text, F));
  require(Input && formatInput(*Input, F) == Text, "an input has changed");
}

static void fuzzKnownFailures(StringRef Bytes) {
  if (auto Known = expectedToOptional(
          KnownFailures::parse(normalizeText(Bytes), "known.txt")))
    Known->match(
        *Signature::parse("miscompile any gisel: legalizer G_BSWAP Lower"));
}

template <typename Stored> static void fuzzRecord(StringRef Bytes) {
  std::optional<json::Value> Value = expectedToOptional(json::parse(Bytes));
  json::Path::Root Where;
  if (Stored Read; Value && fromJSON(*Value, Read, Where))
    toJSON(Read);
}

static void fuzzLog(StringRef Bytes) {
  readFailure({.ExitCode = 1, .Errors = Bytes.str()});
  readFailure({.Signal = SIGXCPU, .Errors = Bytes.str()});
  readErrors(Bytes);
}

static void fuzzTableGen(StringRef Bytes) {
  std::optional<Records> All = expectedToOptional(Records::index(Bytes));
  if (!All)
    return;
  ValueTypes Types(*All);
  for (StringRef Class : {"Pattern", "Instruction"})
    for (Record Def : All->allOf(Class)) {
      Def.places();
      sourceOf(Def).text();
      inferTypes(Def, *All, Types);
    }
}

static void fuzzSimulator(StringRef Bytes) {
  // After the replies it echoes, so that no request waits for an answer.
  auto Machine = expectedToOptional(
      startSimulator({.Command = {"cat", asFile(Bytes.str() + "\n"), "-"}}));
  if (Machine && expectedToOptional((*Machine)->load({"code"}, {})))
    consumeError((*Machine)->run(4, MachineCall{{}, {{8, 2}}}, 1).takeError());
}

template <auto Read> static void fuzzFile(StringRef Bytes) {
  consumeError(Read(asFile(Bytes)).takeError());
}

static constexpr struct {
  StringLiteral Name;
  void (*Fuzz)(StringRef);
} Parsers[] = {
    {"arguments", fuzzArguments},
    {"finding", fuzzRecord<Finding>},
    {"journal", fuzzFile<Journal::open>},
    {"known", fuzzKnownFailures},
    {"log", fuzzLog},
    {"profile", fuzzFile<readProfile>},
    {"reached", [](StringRef Bytes) { ReachedSet::decode(Bytes); }},
    {"run", fuzzRecord<RunRecord>},
    {"simulator", fuzzSimulator},
    {"sweep", fuzzFile<readSweep>},
    {"tablegen", fuzzTableGen},
    {"witnesses", [](StringRef Bytes) { Witnesses::decode(Bytes); }},
};

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const auto *Chosen = find_if(Parsers, [](const auto &Parser) {
    return Parser.Name == StringRef(std::getenv("ISELFUZZ_PARSER"));
  });
  require(Chosen != std::end(Parsers), "ISELFUZZ_PARSER names no parser");
  Chosen->Fuzz(toStringRef(ArrayRef(Data, Size)));
  return 0;
}
