#include "target/exec/Simulator.h"

#include "support/Breakdown.h"
#include "support/Files.h"
#include "support/Process.h"
#include "target/exec/Arena.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

using Ending = MachineResult::Ending;

constexpr int64_t ProtocolVersion = 1;
constexpr size_t MaxLineBytes = 256 << 20;
/// A simulator that is lost this often, with no call returning, is broken.
constexpr unsigned MaxLossesInARow = 3;
constexpr double DefaultReplySeconds = 30, MaxReplySeconds = 3600;

namespace {
class Simulator final : public Runner {
public:
  explicit Simulator(SimulatorSpec Spec) : Spec(std::move(Spec)) {}

  Error start();

  Expected<StringMap<uint64_t>>
  load(ArrayRef<StringRef> Objects,
       const StringMap<uint64_t> &Externals) override;
  Expected<std::vector<MachineResult>>
  run(uint64_t Entry, ArrayRef<MachineCall> Calls, double CpuSeconds) override;

private:
  /// Sends \p Request, unless it is null, and reads a line.
  Expected<json::Object> exchange(const json::Value &Request,
                                  double Seconds = 0);
  Expected<MachineResult> readResult(const json::Object &Reply,
                                     const MachineCall &Call);

  /// Both end the process. After a loss the next case starts another, while a
  /// breach of the protocol is a breakdown.
  Error lose(Clock::time_point Deadline);
  Error breach(const Twine &What);

  const SimulatorSpec Spec;
  std::unique_ptr<ChildProcess> Process;
  std::string LastLine;
  unsigned Losses = 0;
  /// The seconds to wait for an answer, beyond what a call is allowed.
  double ReplySeconds = DefaultReplySeconds;
};
} // namespace

static std::string excerpt(StringRef Line) {
  constexpr size_t MaxLength = 120;
  return (Line.take_front(MaxLength) + (Line.size() > MaxLength ? "..." : ""))
      .str();
}

Error Simulator::breach(const Twine &What) {
  Process.reset();
  return breakDown(
      "the simulator " + Spec.Command[0] + " " + What +
      (LastLine.empty() ? "" : "; it wrote: " + excerpt(LastLine)));
}

Error Simulator::lose(Clock::time_point Deadline) {
  std::string Fate = "did not answer in time";
  bool Ended = Clock::now() < Deadline;
  ProcessEnd End = std::exchange(Process, nullptr)->finish(secondsFromNow(0.1));
  if (Error Killed = checkNotKilled("the simulator " + Spec.Command[0], End))
    return Killed;
  if (Ended)
    Fate = "ended with " + End.describe();
  if (StringRef Errors = StringRef(End.Errors).trim(); !Errors.empty())
    Fate += ": " + excerpt(Errors.substr(Errors.rfind('\n') + 1));
  if (++Losses >= MaxLossesInARow)
    return breach(Fate + ", " + Twine(Losses) + " times in a row");
  return createStringError("the simulator " + Spec.Command[0] + " " + Fate);
}

Expected<json::Object> Simulator::exchange(const json::Value &Request,
                                           double Seconds) {
  Clock::time_point Deadline = secondsFromNow(ReplySeconds + Seconds);
  LastLine.clear();
  if (Request.kind() != json::Value::Null &&
      !Process->send(formatv("{0}\n", Request).str(), Deadline))
    return lose(Deadline);
  for (char Next = 0; LastLine.size() < MaxLineBytes; LastLine += Next) {
    if (!Process->receive(Next, Deadline))
      return lose(Deadline);
    if (Next == '\n')
      break;
  }
  std::optional<json::Value> Reply = expectedToOptional(json::parse(LastLine));
  if (!Reply || !Reply->getAsObject())
    return breach("must write one JSON object on each line of its standard "
                  "output, and nothing else");
  return std::move(*Reply->getAsObject());
}

Error Simulator::start() {
  if (Error Failure = ChildProcess::start(Spec.Command).moveInto(Process))
    return Failure;
  Expected<json::Object> Greeting = exchange(nullptr);
  if (!Greeting)
    return Greeting.takeError();
  std::optional<int64_t> Version = Greeting->getInteger("iselfuzz-runner");
  if (!Version)
    return breach("must first write {\"iselfuzz-runner\": 1}");
  if (*Version != ProtocolVersion)
    return breach(formatv("speaks version {0} of the protocol, and this "
                          "release version {1}",
                          *Version, ProtocolVersion));
  if (const json::Value *Asked = Greeting->get("patience")) {
    double Seconds = Asked->getAsNumber().value_or(0);
    if (Seconds <= 0 || Seconds > MaxReplySeconds)
      return breach("must give 'patience' in seconds, up to an hour");
    ReplySeconds = Seconds;
  }
  return Error::success();
}

Expected<StringMap<uint64_t>>
Simulator::load(ArrayRef<StringRef> Objects,
                const StringMap<uint64_t> &Externals) {
  if (!Process)
    if (Error Failure = start())
      return breakDown("cannot start the simulator again: " +
                       toString(std::move(Failure)));
  json::Array Files;
  for (StringRef Object : Objects)
    Files.push_back(!Spec.TakesAssembly    ? toHex(Object, /*LowerCase=*/true)
                    : json::isUTF8(Object) ? Object.str()
                                           : json::fixUTF8(Object));
  json::Object Given;
  for (const auto &[Name, Address] : Externals)
    Given[json::fixUTF8(Name)] = Address;
  Expected<json::Object> Reply = exchange(json::Object{
      {"load", std::move(Files)}, {"externals", std::move(Given)}});
  if (!Reply)
    return Reply.takeError();
  if (std::optional<StringRef> Why = Reply->getString("unsupported"))
    return createStringError("the simulator cannot load the code: " + *Why);
  const json::Object *Listed = Reply->getObject("symbols");
  if (!Listed)
    return breach("must answer 'load' with 'symbols' or 'unsupported'");
  StringMap<uint64_t> Symbols;
  for (const auto &[Name, Value] : *Listed) {
    std::optional<uint64_t> Address = Value.getAsUINT64();
    if (!Address)
      return breach("must give a number as the address of " + Name.str());
    Symbols[Name] = *Address;
  }
  return Symbols;
}

static json::Value requestFor(uint64_t Entry, const MachineCall &Call,
                              double Seconds) {
  json::Array Writes, Reads;
  for (const auto &[Address, Bytes] : Call.WriteBefore)
    Writes.push_back(json::Object{{"address", Address},
                                  {"bytes", toHex(Bytes, /*LowerCase=*/true)}});
  for (auto [Address, Size] : Call.ReadAfter)
    Reads.push_back(json::Object{{"address", Address}, {"size", Size}});
  return json::Object{{"call", Entry},
                      {"arguments", {arena::Arguments, arena::Result}},
                      {"write", std::move(Writes)},
                      {"read", std::move(Reads)},
                      {"seconds", Seconds}};
}

Expected<MachineResult> Simulator::readResult(const json::Object &Reply,
                                              const MachineCall &Call) {
  static constexpr std::pair<StringLiteral, Ending> Mishaps[] = {
      {"fault", Ending::Faulted},
      {"timeout", Ending::Looped},
      {"unsupported", Ending::Unsupported}};
  for (auto [Key, End] : Mishaps)
    if (std::optional<StringRef> Why = Reply.getString(Key))
      return MachineResult{.End = End, .Reason = excerpt(*Why)};

  const json::Array *Ranges = Reply.getArray("returned");
  if (!Ranges)
    return breach("must answer 'call' with a list 'returned', or a string "
                  "'fault', 'timeout' or 'unsupported'");
  if (Ranges->size() != Call.ReadAfter.size())
    return breach(formatv("returned {0} ranges of memory in place of {1}",
                          Ranges->size(), Call.ReadAfter.size()));
  // Only our own boards say this.
  MachineResult Result{.Reason = Reply.getString("misused").value_or("").str()};
  for (auto [Range, Asked] : zip(*Ranges, Call.ReadAfter)) {
    std::optional<StringRef> Digits = Range.getAsString();
    std::string Bytes;
    if (!Digits || Digits->size() != 2 * Asked.Size ||
        !tryGetFromHex(*Digits, Bytes))
      return breach(formatv("must return {0} hexadecimal digits for the {1} "
                            "bytes at {2}",
                            2 * Asked.Size, Asked.Size, Asked.Address));
    Result.Read.emplace_back(Bytes.begin(), Bytes.end());
  }
  Losses = 0;
  return Result;
}

Expected<std::vector<MachineResult>>
Simulator::run(uint64_t Entry, ArrayRef<MachineCall> Calls, double CpuSeconds) {
  if (!Process)
    return createStringError("no code is loaded");
  // That is what looking up a missing symbol gives.
  if (Entry == 0)
    return breach("must list every symbol that the code defines");
  std::vector<MachineResult> Results;
  for (const MachineCall &Call : Calls) {
    Expected<json::Object> Reply =
        exchange(requestFor(Entry, Call, CpuSeconds), CpuSeconds);
    if (!Reply)
      return Reply.takeError();
    if (Error Failure =
            readResult(*Reply, Call).moveInto(Results.emplace_back()))
      return Failure;
    if (Results.back().End != Ending::Returned)
      break;
  }
  return Results;
}

/// A bare name is looked for beside this program, and then on PATH.
static Expected<std::string> findSimulator(StringRef Name) {
  std::string Beside = joinPath(sys::path::parent_path(executablePath()), Name);
  if (!Name.contains('/') && sys::fs::can_execute(Beside))
    return Beside;
  return findProgram(Name);
}

Expected<std::unique_ptr<Runner>> startSimulator(const SimulatorSpec &Spec) {
  SimulatorSpec Found = Spec;
  if (Error Failure = findSimulator(Spec.Command[0]).moveInto(Found.Command[0]))
    return createStringError(toString(std::move(Failure)) +
                             ", which the profile names as its simulator");
  auto Started = std::make_unique<Simulator>(std::move(Found));
  if (Error Failure = Started->start())
    return Failure;
  return Started;
}

} // namespace iselfuzz
