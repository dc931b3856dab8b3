#include "target/compile/CompileFailure.h"

#include "support/Backtrace.h"
#include "target/ir/TypeNames.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

#include <csignal>

namespace iselfuzz {

using Kind = CompileFailure::Kind;
using Ending = CompileFailure::Ending;

static constexpr StringLiteral UnreachableLead = "unreachable: ";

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
                                                "iselfuzz::printStackDump",
                                                "iselfuzz::printDeath",
                                                "iselfuzz::escapeFatalError",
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
    {"AMDGPU RegBankLegalize", Kind::Selection,
     "AMDGPU Register Bank Legalize"},
    {"No AMDGPU RegBankLegalize", Kind::Selection,
     "AMDGPU Register Bank Legalize"},
    {"cannot select", Kind::Selection, "InstructionSelect"},
    {"VReg", Kind::Verifier, "InstructionSelect"}};

/// Of an IR or machine instruction or a DAG node.
static std::string opcodeOf(StringRef Instruction) {
  static const Regex Intrinsic("(@|%)(llvm\\.[a-z0-9_.]+)");
  static const Regex Machine("(^|[ \t])([A-Z][A-Za-z0-9_:]+)");
  SmallVector<StringRef> Groups;
  StringRef Rest = Instruction.contains(" = ") ? Instruction.split(" = ").second
                                               : Instruction;
  bool IsDAGNode = Instruction.starts_with("t");
  if (Intrinsic.match(Instruction, &Groups) ||
      (!IsDAGNode && Machine.match(Rest, &Groups)))
    return Groups[2].str();
  return Rest.substr(0, Rest.find_first_of(" <[")).rtrim(':').str();
}

/// What the assertion's author wrote in quotes, or else its condition.
static std::string wordsOfAssertion(StringRef Message) {
  Message.consume_back("' failed.");
  StringRef Condition = Message.substr(strlen("Assertion `"));
  std::string Words;
  // Adjacent literals make one.
  bool IsQuoted = false;
  for (StringRef Part : split(Condition.substr(Condition.rfind("&& \"")), '"'))
    if (std::exchange(IsQuoted, !IsQuoted))
      Words += Part;
  return Words.empty() ? Condition.str() : Words;
}

/// Sets the message, and what follows from it and from the instruction.
static void setMessage(CompileFailure &Failure, StringRef Message) {
  // AMDGPU's pass puts a colon after its own name too.
  size_t Colon = Message.find(
      ": ", Message.starts_with("AMDGPU") ? Message.find(':') + 1 : 0);
  auto [Lead, Quoted] =
      Failure.What == Kind::Selection
          ? std::pair(Message.substr(0, Colon), Message.substr(Colon).substr(2))
          : std::pair(StringRef(), StringRef(Failure.Instruction));
  Failure.Gist = Failure.How == Ending::Assertion
                     ? wordsOfAssertion(Message)
                     : (Lead.empty() ? Message : Lead).str();
  Failure.Message =
      (Failure.How == Ending::Unreachable ? UnreachableLead.str() : "") +
      Message.str();
  // What cannot be lowered is a function's type, not an instruction.
  if (Quoted.empty() || Lead.contains("to lower"))
    return;
  BlamedStep Step{.Opcode = opcodeOf(Quoted)};
  if (!Lead.contains("translate")) // That quotes IR.
    Step.Types = typesIn(Quoted.split(" :: ").first);
  Failure.Blamed.Steps = {Step};
}

CompileFailure readFatalError(StringRef Message, StringRef Pass) {
  CompileFailure Failure{.How = Ending::FatalError,
                         .Blamed = {.Pass = Pass.str()}};
  Message = Message.split('\n').first.trim().split(" (in function: ").first;
  for (const Complaint &Known : Complaints)
    if (Message.starts_with(Known.Start)) {
      Failure.What = Known.What;
      if (Pass.empty())
        Failure.Blamed.Pass = Known.Pass;
    }
  if (Failure.What == Kind::Verifier)
    std::tie(Message, Failure.Instruction) = Message.split(": ");
  setMessage(Failure, Message);
  return Failure;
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
static void readNodeDump(CompileFailure &Failure, StringRef Log) {
  size_t Start = Log.find("Cannot select: ");
  size_t End = Log.find("In function: ", Start);
  if (End == StringRef::npos)
    return;
  std::string Dump = numberNodes(Log.slice(Start, End));
  auto [Node, Operands] = StringRef(Dump).split('\n');
  setMessage(Failure, Node.rtrim());
  if (!Operands.empty())
    Failure.Explanation = ("The node's operands:\n" + Operands).str();
}

/// The verifier dumps the function under a banner that names the pass before.
static CompileFailure readVerifierReport(StringRef Log) {
  StringRef Report =
      Log.split("*** Bad machine code:").second.split("*** Bad").first;
  CompileFailure Failure{.What = Kind::Verifier,
                         .Instruction =
                             lineAfter(Report, "- instruction:").str(),
                         .Blamed = {.Pass = lineAfter(Log, "# After ").str()}};
  setMessage(Failure, Report.split('\n').first.trim().rtrim("* "));
  return Failure;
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

static CompileFailure readCause(const ProcessEnd &End) {
  StringRef Log = End.Errors, Fatal = lineAfter(Log, "LLVM ERROR:");
  // Where llc reports an error and goes on, what follows is no second failure.
  StringRef Refusal = lineAfter(Log.split("LLVM ERROR:").first, "error:");
  auto Make = [&](Kind What, StringRef Message, Ending How = Ending::Report) {
    CompileFailure Failure{
        .What = What, .How = How, .Blamed = {.Pass = runningPass(Log).str()}};
    setMessage(Failure, Message);
    return Failure;
  };
  if (Log.contains("hard rss limit exhausted"))
    return Make(Kind::Hang, "out of memory");
  if (StringRef Fault = lineAfter(Log, "SUMMARY: AddressSanitizer:");
      !Fault.empty())
    return Make(Kind::Crash, Fault.split(' ').first);
  if (StringRef Fault = lineAfter(Log, ": runtime error:"); !Fault.empty())
    return Make(Kind::Crash, Fault);
  // Ahead of a refusal, for its text may hold "error:" too.
  if (StringRef Assertion = failedAssertion(Log);
      !Assertion.empty() &&
      !Log.take_front(Log.find(Assertion)).contains("error:"))
    return Make(Kind::Crash, Assertion, Ending::Assertion);
  if (!Refusal.empty())
    return Make(Refusal.contains("<stdin>") ? Kind::Unreadable : Kind::Refused,
                Refusal);
  if (Log.contains("*** Bad machine code:"))
    return readVerifierReport(Log);
  if (Fatal.contains("out of memory") || Log.contains("std::bad_alloc"))
    return Make(Kind::Hang, "out of memory");
  if (!Fatal.empty())
    return readFatalError(Fatal, runningPass(Log));
  if (End.Signal == SIGXCPU)
    return Make(Kind::Hang, "out of time");
  if (Log.contains("UNREACHABLE executed"))
    return Make(Kind::Crash, unreachableMessage(Log), Ending::Unreachable);
  return Make(Kind::Crash, End.describe(),
              End.Signal ? Ending::Signal : Ending::Exit);
}

CompileFailure readFailure(const ProcessEnd &End) {
  StringRef Log = End.Errors;
  CompileFailure Failure = readCause(End);
  Failure.Blamed.Frames = tellingFrames(Log);
  Failure.Log = Log;
  if (Failure.What == Kind::Selection)
    readNodeDump(Failure, Log);
  // The MIR parser runs the verifier on its input, with no banner.
  if (Log.contains(ReadingCaseNote) ||
      (Failure.What == Kind::Verifier && Failure.Blamed.Pass.empty() &&
       !Log.contains("Running pass")))
    Failure.What = Kind::Unreadable;
  return Failure;
}

CompileFailure restoreFailure(Kind What, StringRef Message, StringRef Culprit) {
  CompileFailure Failure{.What = What};
  if (What == Kind::Hang)
    Failure.Blamed.Steps = parseSteps(Culprit);
  else if (What == Kind::Verifier)
    Failure.Instruction = Culprit;
  else
    Failure.How = Message.starts_with("Assertion ")        ? Ending::Assertion
                  : Message.consume_front(UnreachableLead) ? Ending::Unreachable
                  : Message.starts_with("SIG")             ? Ending::Signal
                  : Message.starts_with("exit status")     ? Ending::Exit
                                                           : Ending::FatalError;
  setMessage(Failure, Message);
  return Failure;
}

} // namespace iselfuzz
