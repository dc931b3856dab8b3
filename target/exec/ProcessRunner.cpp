#include "target/exec/ProcessRunner.h"

#include "support/Breakdown.h"
#include "support/Process.h"
#include "target/arch/Architecture.h"
#include "target/exec/ExternalLinker.h"
#include "target/exec/Linker.h"
#include "target/exec/RunnerBuild.h"
#include "target/exec/Tools.h"
#include "target/exec/Wire.h"
#include "target/profile/Emulator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <csignal>

namespace iselfuzz {

using Ending = MachineResult::Ending;

/// Address space, of which QEMU reserves much that it never touches.
constexpr uint64_t NativeMemoryMiB = 512, EmulatedMemoryMiB = 2048;

/// QEMU keeps the translations of code that is long gone, so a process is
/// replaced once it has loaded this much, counted in whole blocks.
constexpr uint64_t CodeBytesPerProcess = 1 << 20, CodeBlockSize = 256;

/// An emulator may give up on a case, and on many that are reduced from it. One
/// that is lost this often, with no answer between, is broken.
constexpr unsigned MaxLossesInARow = 32;

namespace {
/// Builds a request of Wire.h.
class Request {
public:
  void word(uint32_t Value) {
    char Encoded[4];
    support::endian::write32le(Encoded, Value);
    Bytes.append(Encoded, sizeof(Encoded));
  }

  void blob(StringRef Blob) {
    word(Blob.size());
    Bytes.resize(alignTo(Bytes.size(), wire::BlobAlignment));
    Bytes += Blob;
  }

  void call(const MachineCall &Call) {
    word(Call.OnLargeStack);
    word(Call.WriteBefore.size());
    for (const MemoryRegion &Region : Call.WriteBefore) {
      word(Region.Address);
      blob(toStringRef(Region.Bytes));
    }
    word(Call.ReadAfter.size());
    for (const MemoryRange &Range : Call.ReadAfter) {
      word(Range.Address);
      word(Range.Size);
    }
  }

  StringRef finish() {
    support::endian::write32le(Bytes.data(), Bytes.size());
    return Bytes;
  }

private:
  std::string Bytes = std::string(4, '\0');
};

class ProcessRunner final : public Runner {
public:
  ProcessRunner(const TargetSpec &Spec, std::vector<std::string> Command,
                StringMap<uint64_t> Helpers)
      : Command(std::move(Command)), Machine(Spec.TripleName),
        IsBuilt(Spec.Recipe), Helpers(std::move(Helpers)),
        Linker(Spec, this->Command.back()) {}

  Error ensureStarted();

  /// Set if the process is not a runner for Linux.
  std::optional<VirtualMachine> Virtual;

  Expected<StringMap<uint64_t>>
  load(ArrayRef<StringRef> Objects,
       const StringMap<uint64_t> &Externals) override;
  Expected<std::vector<MachineResult>>
  run(uint64_t Entry, ArrayRef<MachineCall> Calls, double CpuSeconds) override;

private:
  using Results = std::vector<MachineResult>;

  Error checkBounds(const MachineCall &Call) const;
  /// One round trip. Nothing if the process is lost or makes no sense.
  std::optional<Results> exchange(uint64_t Entry, ArrayRef<MachineCall> Calls,
                                  double CpuSeconds);
  std::optional<Results> receiveReply(ArrayRef<MachineCall> Calls,
                                      Clock::time_point Deadline);
  std::optional<uint32_t> receiveWord(Clock::time_point Deadline);
  /// Ends a process that failed an exchange.
  Expected<ProcessEnd> abandonProcess();

  const std::vector<std::string> Command;
  const Triple Machine;
  /// A runner that is built from a recipe catches no signal.
  const bool IsBuilt;
  const StringMap<uint64_t> Helpers;
  ExternalLinker Linker;
  LinkedImage Image;

  std::unique_ptr<ChildProcess> Process;
  bool ProcessHasCode = false;
  uint64_t CodeBytesSent = 0;
  unsigned Losses = 0;
  /// Differs from one request to the next, so that no stray bytes pass for a
  /// reply.
  uint32_t Tag = 0x15E1F022;
};
} // namespace

static std::string fateOf(const ProcessEnd &End) {
  StringRef LastWords = StringRef(End.Errors).trim("*\n ").split('\n').first;
  return (End.Signal == SIGXCPU ? "no answer" : End.describe()) +
         (LastWords.empty() ? "" : ": " + LastWords.str());
}

Error ProcessRunner::ensureStarted() {
  if (Process && (ProcessHasCode || CodeBytesSent < CodeBytesPerProcess))
    return Error::success();
  Budget Limits{.MemoryMiB =
                    Command.size() > 1 ? EmulatedMemoryMiB : NativeMemoryMiB};
  if (Virtual)
    Limits.MemoryMiB = Virtual->AddressSpaceMiB;
  // QEMU sets aside all that a 32-bit program could address.
  else if (Machine.isArch32Bit())
    Limits.MemoryMiB += 4096;
  else
    Limits.MemoryMiB += arena::LargeStackSize >> 20;
  if (Error Failure = ChildProcess::start(Command, Limits).moveInto(Process))
    return Failure;
  ProcessHasCode = false;
  CodeBytesSent = 0;
  if (exchange(0, {}, 1))
    return Error::success();
  Expected<ProcessEnd> End = abandonProcess();
  if (!End)
    return End.takeError();
  return createStringError("cannot start " + join(Command, " ") + ": " +
                           fateOf(*End));
}

Expected<ProcessEnd> ProcessRunner::abandonProcess() {
  // An emulator takes a moment to die of its program's signal.
  ProcessEnd End = std::exchange(Process, nullptr)->finish(secondsFromNow(2));
  if (Error Killed = checkNotKilled("the runner " + Command.front(), End))
    return Killed;
  return End;
}

Expected<StringMap<uint64_t>>
ProcessRunner::load(ArrayRef<StringRef> Objects,
                    const StringMap<uint64_t> &Externals) {
  Image = {};
  ProcessHasCode = false;
  if (Virtual) {
    if (Error Failure = Virtual->Link(Objects, Externals).moveInto(Image))
      return Failure;
    return std::move(Image.Symbols);
  }
  auto Resolve = [&](StringRef Name) -> Expected<uint64_t> {
    for (const StringMap<uint64_t> *Table : {&Externals, &Helpers})
      if (auto Found = Table->find(Name); Found != Table->end())
        return Found->second;
    return createStringError("missing runtime symbol " + Name);
  };
  bool HasThreadLocals = any_of(Objects, hasThreadLocals);
  if (HasThreadLocals && IsBuilt && !Helpers.contains("__tls_get_addr"))
    return createStringError("this runner has no thread pointer");
  bool SuitsJITLink =
      !HasThreadLocals &&
      (!IsBuilt || architectureOf(Machine).Linking.HelpersNeedStubs(Machine));
  if (Error Failure =
          (SuitsJITLink ? linkImage(Objects, objectArchOf(Machine), Resolve)
                        : Linker.link(Objects, Externals))
              .moveInto(Image))
    return Failure;
  return std::move(Image.Symbols);
}

/// The runner prints nothing, so \p Errors are the emulator's.
static MachineResult resultOfSignal(int Signal, StringRef Errors) {
  // QEMU turns its own failed assertion into a fault of the program.
  if (Errors.contains("Assertion") ||
      Errors.contains("should not be reached") ||
      Errors.contains("QEMU internal"))
    return {.End = Ending::Unsupported,
            .Reason = "the emulator failed: " + Errors.trim().str()};
  if (Signal == SIGPROF)
    return {.End = Ending::Looped, .Reason = "out of CPU time"};
  if (Signal == wire::RegisterChanged)
    return {.End = Ending::Faulted,
            .Reason =
                "a callee-saved register or the stack pointer is changed"};
  return {.End =
              Signal == SIGILL ? Ending::IllegalInstruction : Ending::Faulted,
          .Reason = signalName(Signal)};
}

/// What became of the call during which a built runner ended, if the call is to
/// blame. An emulator dies of the signal that its program does.
static std::optional<MachineResult> resultOfDeath(const ProcessEnd &End) {
  if (End.ExitCode == wire::RegisterChanged)
    return resultOfSignal(wire::RegisterChanged, End.Errors);
  if (is_contained({SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGSYS, SIGPROF},
                   End.Signal))
    return resultOfSignal(End.Signal, End.Errors);
  return std::nullopt;
}

std::optional<uint32_t> ProcessRunner::receiveWord(Clock::time_point Deadline) {
  char Encoded[4];
  if (!Process->receive(Encoded, Deadline))
    return std::nullopt;
  return support::endian::read32le(Encoded);
}

std::optional<ProcessRunner::Results>
ProcessRunner::receiveReply(ArrayRef<MachineCall> Calls,
                            Clock::time_point Deadline) {
  Results Received;
  for (const MachineCall &Call : Calls) {
    if (receiveWord(Deadline) != Tag)
      return std::nullopt;
    std::optional<uint32_t> Signal = receiveWord(Deadline);
    if (!Signal || *Signal >= NSIG)
      return std::nullopt;
    if (*Signal) {
      std::string Errors = Process->takeErrors();
      Received.push_back(resultOfSignal(*Signal, Errors));
      if (StringRef Said = StringRef(Errors).trim(); Virtual && !Said.empty())
        Received.back().Reason = Said.substr(Said.rfind('\n') + 1);
      // Whatever else the code did to the process goes with it.
      if (!Virtual)
        Process.reset();
      return Received;
    }
    MachineResult &Result = Received.emplace_back();
    for (const MemoryRange &Range : Call.ReadAfter) {
      uint8_t *Bytes = Result.Read.emplace_back(Range.Size).data();
      if (!Process->receive({reinterpret_cast<char *>(Bytes), Range.Size},
                            Deadline))
        return std::nullopt;
    }
  }
  if (receiveWord(Deadline) != Tag)
    return std::nullopt;
  return Received;
}

std::optional<ProcessRunner::Results>
ProcessRunner::exchange(uint64_t Entry, ArrayRef<MachineCall> Calls,
                        double CpuSeconds) {
  StringRef NewCode = ProcessHasCode ? StringRef() : Image.Code;
  ProcessHasCode = true;
  CodeBytesSent += alignTo(NewCode.size(), CodeBlockSize);

  Request Message;
  Message.word(++Tag);
  Message.word(std::clamp(std::ceil(CpuSeconds * 1e3), 1.0, 1e9));
  Message.word(Entry);
  Message.blob(NewCode);
  Message.word(Image.Data.size());
  Message.blob(StringRef(Image.Data).rtrim('\0'));
  Message.word(Calls.size());
  for (const MachineCall &Call : Calls)
    Message.call(Call);

  Budget Whole{.CpuSeconds = 0.1 + CpuSeconds * Calls.size()};
  Clock::time_point Deadline = secondsFromNow(Whole.wallSeconds());
  if (!Process->send(Message.finish(), Deadline))
    return std::nullopt;
  return receiveReply(Calls, Deadline);
}

/// The room that a message has for calls, beside the image.
constexpr uint64_t MaxBatchSize = wire::MaxMessageSize - arena::ImageSize - 256;

/// No less than what \p Call adds to a request, or to a reply.
static uint64_t messageSize(const MachineCall &Call) {
  constexpr uint64_t Overhead = 20;
  uint64_t Written = Overhead, Read = Overhead;
  for (const MemoryRegion &Region : Call.WriteBefore)
    Written += Overhead + Region.Bytes.size();
  for (const MemoryRange &Range : Call.ReadAfter)
    Read += Range.Size;
  return std::max(Written + Overhead * Call.ReadAfter.size(), Read);
}

static ArrayRef<MachineCall> firstBatch(ArrayRef<MachineCall> Calls) {
  uint64_t Size = 0;
  return Calls.take_while([&](const MachineCall &Call) {
    Size += messageSize(Call);
    return Size <= MaxBatchSize;
  });
}

Error ProcessRunner::checkBounds(const MachineCall &Call) const {
  auto Refuse = [](StringRef Access, uint64_t Address, uint64_t Size) {
    return createStringError(formatv(
        "cannot {0} {1} bytes at {2:x} of the arena", Access, Size, Address));
  };
  for (const auto &[Address, Bytes] : Call.WriteBefore)
    if (!wire::isWritable(Address, Bytes.size()))
      return Refuse("write", Address, Bytes.size());
  for (auto [Address, Size] : Call.ReadAfter)
    if (!wire::isReadable(Address, Size, Image.Code.size()))
      return Refuse("read", Address, Size);
  if (messageSize(Call) > MaxBatchSize)
    return createStringError("a call reads or writes too much memory");
  return Error::success();
}

Expected<std::vector<MachineResult>>
ProcessRunner::run(uint64_t Entry, ArrayRef<MachineCall> Calls,
                   double CpuSeconds) {
  if (Virtual
          ? !Entry || Image.Code.empty()
          : !wire::Area{wire::Code.Start, Image.Code.size()}.holds(Entry, 1))
    return createStringError(formatv("no code is loaded at {0:x}", Entry));
  for (const MachineCall &Call : Calls)
    if (Error Failure = checkBounds(Call))
      return Failure;

  Results All;
  // A lost process takes its replies with it, and may have died of something
  // earlier. Calls then go one at a time, to see whether one is to blame.
  bool WasLost = false;
  while (All.size() < Calls.size() &&
         (All.empty() || All.back().End == Ending::Returned)) {
    if (Error Failure = ensureStarted())
      return breakDown("the runner is gone: " + toString(std::move(Failure)));
    ArrayRef<MachineCall> Left = Calls.drop_front(All.size());
    if (std::optional<Results> Batch =
            exchange(Entry, WasLost ? Left.take_front() : firstBatch(Left),
                     CpuSeconds)) {
      std::ranges::move(*Batch, std::back_inserter(All));
      Losses = 0;
      continue;
    }
    Expected<ProcessEnd> End = abandonProcess();
    if (!End)
      return End.takeError();
    if (!std::exchange(WasLost, true))
      continue;
    bool MayBlameCall = Virtual ? End->Signal == SIGPROF : IsBuilt;
    if (auto Result = MayBlameCall ? resultOfDeath(*End) : std::nullopt) {
      All.push_back(std::move(*Result));
      continue;
    }
    if (++Losses == MaxLossesInARow)
      return breakDown("the runner " + Command.front() + " was lost " +
                       Twine(Losses) + " times in a row: " + fateOf(*End));
    All.push_back({.End = Ending::Unsupported,
                   .Reason = "the runner was lost: " + fateOf(*End)});
  }
  return All;
}

/// The runtime helpers, which are all that a runner's program exports.
static Expected<StringMap<uint64_t>> readHelpers(StringRef Program) {
  auto File = object::ObjectFile::createObjectFile(Program);
  if (!File)
    return createFileError(Program, File.takeError());
  StringMap<uint64_t> Helpers;
  for (const object::SymbolRef &Symbol : File->getBinary()->symbols()) {
    auto Flags = expectedToOptional(Symbol.getFlags());
    auto Name = expectedToOptional(Symbol.getName());
    auto Address = expectedToOptional(Symbol.getValue());
    if (Flags && Name && Address && (*Flags & object::SymbolRef::SF_Exported))
      Helpers[*Name] = *Address;
  }
  return Helpers;
}

Expected<std::unique_ptr<Runner>> startVirtualMachine(const TargetSpec &Spec,
                                                      VirtualMachine Virtual) {
  auto Started = std::make_unique<ProcessRunner>(Spec, Virtual.Command,
                                                 StringMap<uint64_t>());
  Started->Virtual = std::move(Virtual);
  if (Error Failure = Started->ensureStarted())
    return Failure;
  return Started;
}

Expected<std::unique_ptr<Runner>> startProcessRunner(const TargetSpec &Spec,
                                                     unsigned VScale) {
  if (!Spec.isExecuted())
    return createStringError("code for " + Spec.label() + " cannot be run");
  if (auto *Start = architectureOf(Triple(Spec.TripleName)).StartRunner)
    return Start(Spec);
  std::vector<std::string> Command = emulatorAt(Spec, VScale);
  if (!Command.empty())
    if (Error Failure = findTool(Spec.Emulator[0], Spec).moveInto(Command[0]))
      return Failure;
  if (Error Failure = runnerProgram(Spec).moveInto(Command.emplace_back()))
    return Failure;
  auto Helpers = readHelpers(Command.back());
  if (!Helpers)
    return Helpers.takeError();
  auto Started = std::make_unique<ProcessRunner>(Spec, std::move(Command),
                                                 std::move(*Helpers));
  if (Error Failure = Started->ensureStarted())
    return Failure;
  return Started;
}

} // namespace iselfuzz
