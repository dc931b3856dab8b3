#include "target/compile/CompileFailure.h"

#include "support/Backtrace.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <csignal>

namespace iselfuzz {

using Kind = CompileFailure::Kind;

/// The rest of the first line of \p Log that holds \p Mark.
static StringRef lineAfter(StringRef Log, StringRef Mark) {
  return Log.split(Mark).second.split('\n').first.trim();
}

static StringRef runningPass(StringRef Log) {
  for (StringRef Line : split(Log, '\n'))
    if (Line.contains("' on function") && Line.contains("Running pass '"))
      return lineAfter(Line, "Running pass '").split("' on ").first;
  return lineAfter(Log, "Running pass '").split("' on ").first;
}

static std::vector<std::string> tellingFrames(StringRef Log) {
  static constexpr StringLiteral Reporters[] = {"sys::",
                                                "iselfuzz::printDeath",
                                                "__wrap_",
                                                "function_ref::",
                                                "report_fatal_error",
                                                "reportFatal",
                                                "llvm_unreachable_internal",
                                                "report_bad_alloc_error",
                                                "abort",
                                                "raise",
                                                "gsignal",
                                                "__assert",
                                                "__sanitizer",
                                                "__asan",
                                                "__interceptor",
                                                "___interceptor",
                                                "pthread_kill"};
  std::vector<std::string> Frames = stackFrames(Log);
  erase_if(Frames, [](StringRef Frame) {
    return any_of(Reporters,
                  [&](StringRef Start) { return Frame.starts_with(Start); });
  });
  return Frames;
}

namespace {
/// How a message starts, and the GlobalISel pass that says so: llc prints no
/// stack dump for most of these.
struct Complaint {
  StringLiteral Start;
  Kind What;
  StringLiteral Pass;
};
} // namespace

static constexpr Complaint Complaints[] = {
    {"Cannot select", Kind::Selection, ""},
    {"Instruction selection failed", Kind::Selection, ""},
    {"FastISel ", Kind::Selection, ""},
    {"instruction is not legal", Kind::Selection, ""},
    {"unable to translate", Kind::Selection, "IRTranslator"},
    {"unable to lower", Kind::Selection, "IRTranslator"},
    {"unable to legalize", Kind::Selection, "Legalizer"},
    {"unable to map", Kind::Selection, "RegBankSelect"},
    {"cannot select", Kind::Selection, "InstructionSelect"},
    {LegalizerLoopNote, Kind::Hang, "Legalizer"},
    {"VReg", Kind::Verifier, "InstructionSelect"}};

static void readFatalError(CompileFailure &Failure, StringRef Message) {
  Failure.What = Kind::Crash;
  for (const Complaint &Known : Complaints)
    if (Message.starts_with(Known.Start)) {
      Failure.What = Known.What;
      if (Failure.Pass.empty())
        Failure.Pass = Known.Pass;
    }
  if (Failure.What == Kind::Hang || Failure.What == Kind::Verifier)
    Failure.Subject = Message.split(": ").second;
  Failure.Message =
      Failure.What == Kind::Verifier ? Message.split(": ").first : Message;
}

/// Without assertions LLVM names a node by its address, which differs from run
/// to run. This names it t0, t1 and so on, as LLVM does with assertions.
static std::string numberNodes(StringRef Dump) {
  constexpr size_t ShortestAddress = 6;
  StringMap<unsigned> Numbers;
  std::string Text;
  while (!Dump.empty()) {
    StringRef Address = Dump.starts_with(" 0x")
                            ? Dump.drop_front(3).take_while(isHexDigit)
                            : "";
    if (Address.size() < ShortestAddress) {
      Text += Dump.front();
      Dump = Dump.drop_front();
      continue;
    }
    Text += " t" +
            utostr(Numbers.try_emplace(Address, Numbers.size()).first->second);
    Dump = Dump.drop_front(3 + Address.size());
  }
  return Text;
}

/// SelectionDAG lists the node's operands on the lines below.
static void readNodeDump(CompileFailure &Failure) {
  StringRef Log = Failure.Log;
  size_t Start = Log.find("Cannot select: ");
  size_t End = Log.find("In function: ", Start);
  if (End == StringRef::npos)
    return;
  std::string Dump = numberNodes(Log.slice(Start, End));
  auto [Node, Operands] = StringRef(Dump).split('\n');
  Failure.Message = Node.rtrim();
  if (!Operands.empty())
    Failure.Explanation = ("The node's operands:\n" + Operands).str();
}

/// The verifier dumps the function under a banner that names the pass before.
static void readVerifierReport(CompileFailure &Failure) {
  StringRef Log = Failure.Log;
  Failure.What = Kind::Verifier;
  Failure.Message = lineAfter(Log, "*** Bad machine code:").rtrim("* ");
  Failure.Pass = lineAfter(Log, "# After ");
  StringRef First =
      Log.split("*** Bad machine code:").second.split("*** Bad").first;
  Failure.Subject = lineAfter(First, "- instruction:");
}

/// What glibc or libstdc++ says of it, without the file, line and function.
static StringRef failedAssertion(StringRef Log) {
  size_t Start = std::min(Log.find("Assertion `"), Log.find("Assertion '"));
  return Log.substr(Start).split('\n').first.rtrim();
}

/// The line before the one that gives the file, if there is any.
static StringRef unreachableMessage(StringRef Log) {
  StringRef Before = Log.split("UNREACHABLE executed").first.rtrim('\n');
  return Before.substr(Before.rfind('\n') + 1);
}

static void readCause(CompileFailure &Failure, const ProcessEnd &End) {
  StringRef Log = Failure.Log;
  StringRef Fatal = lineAfter(Log, "LLVM ERROR:");
  // Where llc reports an error and goes on, what follows is no second failure.
  StringRef Refusal = lineAfter(Log.split("LLVM ERROR:").first, "error:");
  auto Set = [&](Kind What, const Twine &Message) {
    Failure.What = What;
    Failure.Message = Message.str();
  };
  if (Log.contains("hard rss limit exhausted"))
    return Set(Kind::Hang, "out of memory");
  if (StringRef Fault = lineAfter(Log, "SUMMARY: AddressSanitizer:");
      !Fault.empty())
    return Set(Kind::Crash, Fault.split(' ').first);
  if (StringRef Fault = lineAfter(Log, ": runtime error:"); !Fault.empty())
    return Set(Kind::Crash, Fault);
  // Ahead of a refusal, for its text may hold "error:" too.
  if (StringRef Assertion = failedAssertion(Log);
      !Assertion.empty() &&
      !Log.take_front(Log.find(Assertion)).contains("error:"))
    return Set(Kind::Crash, Assertion);
  if (Refusal.contains("<stdin>"))
    return Set(Kind::Unreadable, Refusal);
  if (!Refusal.empty())
    return Set(Kind::Refused, Refusal);
  if (Log.contains("*** Bad machine code:"))
    return readVerifierReport(Failure);
  if (Fatal.contains("out of memory") || Log.contains("std::bad_alloc"))
    return Set(Kind::Hang, "out of memory");
  if (!Fatal.empty())
    return readFatalError(Failure, Fatal.split(" (in function: ").first);
  if (End.Signal == SIGXCPU)
    return Set(Kind::Hang, "out of time");
  if (Log.contains("UNREACHABLE executed"))
    return Set(Kind::Crash, "unreachable: " + unreachableMessage(Log));
  Set(Kind::Crash, End.describe());
}

CompileFailure readFailure(const ProcessEnd &End) {
  if (size_t Stop = End.Errors.find(GoingOnNote); Stop != std::string::npos)
    return readFailure({.ExitCode = 1, .Errors = End.Errors.substr(0, Stop)});
  CompileFailure Failure{.Pass = runningPass(End.Errors).str(),
                         .Frames = tellingFrames(End.Errors),
                         .Log = End.Errors};
  readCause(Failure, End);
  if (Failure.What == Kind::Selection)
    readNodeDump(Failure);
  // The MIR parser runs the verifier on its input, with no banner.
  if (StringRef(End.Errors).contains(ReadingCaseNote) ||
      (Failure.What == Kind::Verifier && Failure.Pass.empty() &&
       !StringRef(End.Errors).contains("Running pass")))
    Failure.What = Kind::Unreadable;
  return Failure;
}

} // namespace iselfuzz
