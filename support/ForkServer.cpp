#include "support/ForkServer.h"

#include "support/Breakdown.h"
#include "support/Files.h"
#include "support/preload/ForkServerWire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"

#include <cmath>

namespace iselfuzz {

template <typename T>
static bool receive(ChildProcess &From, T &Whole, Clock::time_point Deadline) {
  return From.receive({reinterpret_cast<char *>(&Whole), sizeof(Whole)},
                      Deadline);
}

/// In a script, the library would take over the interpreter.
static bool isBinary(StringRef Program) {
  file_magic Kind;
  return !identify_magic(Program, Kind) &&
         (Kind == file_magic::elf_executable ||
          Kind == file_magic::elf_shared_object);
}

static std::unique_ptr<ChildProcess>
startServer(const std::string &Program, Budget Limits,
            std::vector<std::string> Environment) {
  if (std::getenv("LD_PRELOAD") || !isBinary(Program))
    return nullptr;
  Environment.push_back("LD_PRELOAD=" +
                        resourcePath("libexec/iselfuzz/fork-server.so"));
  // The flag ends a program that does not take the library.
  std::unique_ptr<ChildProcess> Server =
      expectedToOptional(ChildProcess::start({Program, "--version"},
                                             {.MemoryMiB = Limits.MemoryMiB},
                                             Environment))
          .value_or(nullptr);
  uint64_t Heard = 0;
  if (!Server ||
      !receive(*Server, Heard, secondsFromNow(Limits.wallSeconds())) ||
      Heard != forkwire::Greeting)
    return nullptr;
  return Server;
}

static std::optional<ProgramResult> ask(ChildProcess &Server,
                                        ArrayRef<std::string> Command,
                                        StringRef Input, Budget Limits) {
  std::string Words = join(Command, StringRef("\0", 1)) + '\0';
  if (Command.size() > forkwire::MaxArguments ||
      Words.size() > forkwire::MaxArgumentBytes)
    return std::nullopt;
  forkwire::Request Next{static_cast<uint32_t>(std::ceil(Limits.CpuSeconds)),
                         static_cast<uint32_t>(Words.size()), Input.size()};
  StringRef Head(reinterpret_cast<const char *>(&Next), sizeof(Next));
  Clock::time_point Deadline = secondsFromNow(Limits.wallSeconds());
  forkwire::Reply Done;
  if (!Server.send((Head + Words + Input).str(), Deadline) ||
      !receive(Server, Done, Deadline))
    return std::nullopt;
  std::string Output(Done.OutputBytes, '\0');
  if (!Server.receive({Output.data(), Output.size()}, Deadline))
    return std::nullopt;
  return ProgramResult{
      ProcessEnd::ofStatus(static_cast<int>(Done.Status), Server.takeErrors()),
      std::move(Output)};
}

Expected<ProgramResult> ForkServer::run(ArrayRef<std::string> Command,
                                        StringRef Input, Budget Limits,
                                        ArrayRef<std::string> Environment) {
  if (!std::exchange(HasTried, true))
    Server = startServer(Command.front(), Limits, Environment);
  if (Server)
    if (auto Served = ask(*Server, Command, Input, Limits))
      return std::move(*Served);
  if (Server)
    if (Error Killed = checkNotKilled(
            Command.front(),
            std::exchange(Server, nullptr)->finish(secondsFromNow(0.1))))
      return Killed;
  return runProgram(Command, Input, Limits, Environment);
}

} // namespace iselfuzz
