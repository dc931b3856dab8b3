// Each script is fixed text from templates/, and variables that are set here.

#include "triage/evidence/Documents.h"

#include "support/Escape.h"
#include "support/Files.h"
#include "support/OwnBackend.h"
#include "target/exec/Arena.h"
#include "target/exec/RunnerBuild.h"
#include "target/profile/Backend.h"
#include "target/profile/Emulator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

namespace {
/// The only way for a finding's words into a script, so all are quoted.
class Settings {
public:
  void set(StringRef Name, const Twine &Value) {
    Text += (Name + "=" + shellCommand(Value.str()) + "\n").str();
  }
  void setList(StringRef Name, ArrayRef<std::string> Words) {
    Text += (Name + "=(" + shellCommand(Words) + ")\n").str();
  }

  /// The template \p Name with these settings in their place.
  Expected<std::string> fill(StringRef Name) const {
    Expected<std::string> Script = readFile(templatePath(Name));
    if (!Script)
      return Script;
    auto [Head, Tail] = StringRef(*Script).split("#@SETTINGS\n");
    return (Head + Text + Tail).str();
  }

private:
  std::string Text;
};
} // namespace

/// An extended regular expression for the start of \p Message, with any number
/// in place of each of its own.
static std::string patternFor(StringRef Message) {
  constexpr size_t MaxLength = 160;
  Message = Message.take_front(MaxLength).take_while(isPrint);
  std::string Pattern;
  while (!Message.empty()) {
    StringRef Words = Message.take_until(isDigit);
    Pattern += Regex::escape(Words);
    Message = Message.drop_front(Words.size());
    if (Message.consume_front("0x")) {
      Pattern += "0x[0-9a-fA-F]+";
      Message = Message.drop_while(isHexDigit);
    } else if (!Message.empty()) {
      Pattern += "[0-9]+";
      Message = Message.drop_while(isDigit);
    }
  }
  return Pattern;
}

/// The complaint and the opcode. The rest of an instruction is printed
/// differently by each version.
static std::string selectionPattern(const CompileFailure &Failure) {
  ArrayRef<BlamedStep> Steps = Failure.Blamed.Steps;
  if (Steps.empty() || Steps[0].Opcode.empty())
    return patternFor(Failure.Gist);
  // Without remarks, llc names only the kind of an IR instruction.
  if (Failure.Blamed.stage() == Blame::Stage::Translator)
    return patternFor(StringRef(Failure.Message).split(": '").first);
  return patternFor(Failure.Gist) + ":.*" + patternFor(Steps[0].Opcode);
}

static void describeFailure(const CompileFailure &Failure, Settings &Script) {
  using enum CompileFailure::Kind;
  using enum CompileFailure::Ending;
  std::vector<std::string> Patterns;
  if (Failure.What == Hang || Failure.How == Signal) {
    if (!Failure.Blamed.Pass.empty())
      Patterns.push_back("Running pass '" + patternFor(Failure.Blamed.Pass));
  } else if (Failure.What == Selection) {
    Patterns.push_back("LLVM ERROR: " + selectionPattern(Failure));
  } else if (Failure.needsAssertions()) {
    Patterns.push_back(
        patternFor(Failure.How == Assertion ? Failure.Message : Failure.Gist));
  } else if (Failure.How != Exit) {
    Patterns.push_back("(LLVM ERROR|Bad machine code): " +
                       patternFor(Failure.Message));
  }
  bool Dies = Failure.How == Signal || Failure.needsAssertions();
  Script.set("wanted_ending", Failure.What == Hang ? "exhaustion"
                              : Dies               ? "signal"
                                                   : "error");
  Script.setList("wanted_patterns", Patterns);
}

/// One of the lists that add_runner stores for the runner of \p Target.
static std::vector<std::string> storedFlags(const TargetSpec &Target,
                                            StringRef Extension) {
  std::string List =
      expectedToOptional(readFile(templatePath(Target.Runner + Extension)))
          .value_or("");
  SmallVector<StringRef> Flags;
  SplitString(List, Flags, ";\n");
  return {Flags.begin(), Flags.end()};
}

static void describeProgram(const Facts &Known, const Driver &Program,
                            const Miscompile &Difference, Settings &Script) {
  const TargetSpec &Target = Known.Failing.Target;
  const Triple Machine(Target.TripleName);
  std::vector<std::string> AssemblerFlags = storedFlags(Target, ".mc-flags");
  AssemblerFlags.insert(AssemblerFlags.begin(), "-triple=" + Target.TripleName);

  Script.set("input", printableLine(Difference.Input));
  Script.set("traps",
             StringRef(Difference.Actual).contains("SIGTRAP") ? "yes" : "");
  Script.setList("caller_flags", llcFlags({}, Program.CallerOptions));
  Script.setList("assembler_flags", AssemblerFlags);
  RunnerRecipe Recipe = Target.Recipe;
  if (!Recipe)
    Recipe = {storedFlags(Target, ".flags"), {"ld.lld"}};
  Script.setList("clang_flags", runnerFlags(Recipe));
  Script.setList("linker", Recipe.Linker);
  Script.set("local_symbol", Program.LocalSymbol);
  Script.set("base_flag", baseAddressFlag(Recipe, arena::Image));
  Script.set("tools_version", Twine(LLVM_VERSION_MAJOR));
  // That of the runner's compiler and linker: the runtime needs recent ones.
  Script.set("clang_version", Twine(__clang_major__));
  Script.set("arch", Triple::getArchTypeName(Machine.getArch()));
  Script.set("byte_order", Machine.isLittleEndian() ? "little" : "big");
  Script.setList("emulator", Program.Emulator);
  Script.set(
      "emulator_path",
      Program.Emulator.empty()
          ? ""
          : expectedToOptional(findEmulator(Program.Emulator[0])).value_or(""));
  Script.set("run_seconds", Twine(Program.Seconds));
}

static bool isFaultOfIR(const PassFault &Fault) {
  return Fault.Blamed.stage() == Blame::Stage::IR;
}

std::string wrongMIR(const PassFault &Fault) {
  StringRef Body = Fault.After;
  return (isFaultOfIR(Fault) ? Body.split(" {\n").second : Body).str();
}

static std::vector<std::string> printFlags(const PassFault &Fault) {
  if (isFaultOfIR(Fault))
    return {"-stop-before=irtranslator", "-o", "-"};
  return {"-print-before=" + Fault.Blamed.Pass,
          "-print-after=" + Fault.Blamed.Pass, "-filetype=null"};
}

static Expected<std::string> replayScript(const Facts &Known) {
  SmallString<128> Llc(Known.Tools.Llc);
  if (!Known.Tools.isLinked())
    std::ignore = sys::fs::make_absolute(Llc);
  Settings Script;
  Script.set("claim", Known.claim());
  Script.set("program", executablePath());
  Script.set("llc", Llc);
  return Script.fill("replay.sh");
}

Expected<std::string> reproduceScript(const Facts &Known) {
  if ((Known.isMiscompile() && Known.wasRun() &&
       Known.Failing.Target.Simulator) ||
      (Known.Tools.isLinked() && isOwnBackend(Known.Backend)))
    return replayScript(Known);
  const FailingCase &Failing = Known.Failing;
  const Toolchain &Tools = Known.Tools;
  std::vector<std::string> Choices{"llc-" + utostr(Tools.Major), "llc"};
  if (SmallString<128> Llc(Tools.Llc);
      !Tools.isLinked() && !sys::fs::make_absolute(Llc))
    Choices.insert(Choices.begin(), std::string(Llc));

  Settings Script;
  Script.set("file_type", canEmitObjects(Failing.Target) ? "obj" : "asm");
  Script.set("verify", Known.Verifies ? "1" : "0");
  Script.set("claim", Known.claim());
  Script.set("case", Known.File);
  Script.setList("flags", llcFlags(Failing.Case, Failing.options()));
  Script.setList("llc_choices", Choices);
  Script.set("llc_seconds", Twine(static_cast<unsigned>(compileSeconds(
                                Failing.Case, CompileMode::Thorough))));
  Script.set("llc_kibibytes", Twine(2 * Worker::MemoryMiB * 1024));

  StringRef Body = "no-reproducer.sh";
  if (Failing.Seen.failure()) {
    Body = "compile-failure.sh";
    describeFailure(*Failing.Seen.failure(), Script);
  } else if (Known.Program && Failing.Seen.miscompile()) {
    Body = "wrong-code.sh";
    describeProgram(Known, *Known.Program, *Failing.Seen.miscompile(), Script);
  } else if (Known.Fault && Known.Obstacle.empty()) {
    Body = "wrong-mir.sh";
    Script.setList("print_flags", printFlags(*Known.Fault));
  } else if (!Known.wasRun() && !Known.Assembly.empty()) {
    Body = "wrong-assembly.sh";
    Script.set("comment", Known.Comment);
    Script.set("telling_line", TellingLine);
  } else {
    Script.set("obstacle", Known.Obstacle.empty()
                               ? "llc gave no assembly"
                               : printableLine(Known.Obstacle));
  }

  Expected<std::string> Head = Script.fill("common.sh");
  if (!Head)
    return Head;
  Expected<std::string> Tail = readFile(templatePath(Body));
  if (!Tail)
    return Tail;
  // Its first line is for checking the template alone.
  return *Head + "\n" + StringRef(*Tail).split('\n').second.str();
}

Expected<std::string> bisectScript(const Facts &Known) {
  Settings Script;
  Script.set("backend", Known.Backend);
  // An assertion would often hide the failure that was seen without it.
  const CompileFailure *Failure = Known.Failing.Seen.failure();
  Script.set("assertions",
             Failure && Failure->needsAssertions() ? "ON" : "OFF");
  return Script.fill("bisect.sh");
}

} // namespace iselfuzz
