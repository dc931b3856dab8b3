#include "support/Backtrace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <ctime>
#include <execinfo.h>

namespace iselfuzz {

static constexpr StringLiteral RawStackLabel = "Raw stack:";

void printStackDump() {
  errs() << "\nStack dump:\n";
  for (const auto *Entry =
           static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
       Entry; Entry = Entry->getNextEntry())
    Entry->print(errs());
  void *Frames[48];
  int Depth = backtrace(Frames, std::size(Frames));
  errs() << RawStackLabel;
  for (void *Frame : ArrayRef(Frames, Depth))
    errs() << ' ' << Frame;
  errs() << '\n';
}

static void printDeath(int Signal) {
  printStackDump();
  raise(Signal);
}

void reportDeaths() {
  // The first call loads the unwinder, which a dying process may fail to do.
  void *Frame = nullptr;
  backtrace(&Frame, 1);
  install_out_of_memory_new_handler();

  static char SpareStack[1 << 17];
  stack_t Spare{.ss_sp = SpareStack, .ss_size = sizeof(SpareStack)};
  sigaltstack(&Spare, nullptr);
  struct sigaction Action{};
  Action.sa_handler = printDeath;
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int Signal :
       {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU})
    sigaction(Signal, &Action, nullptr);
}

static timer_t cpuTimer() {
  static timer_t Timer = [] {
    sigevent Event{};
    Event.sigev_notify = SIGEV_SIGNAL;
    Event.sigev_signo = SIGXCPU;
    timer_t Created{};
    timer_create(CLOCK_PROCESS_CPUTIME_ID, &Event, &Created);
    return Created;
  }();
  return Timer;
}

void limitCpuTime(double Seconds) {
  auto Whole = static_cast<time_t>(Seconds);
  itimerspec Limit{
      .it_value = {Whole, static_cast<long>((Seconds - Whole) * 1e9)}};
  timer_settime(cpuTimer(), 0, &Limit, nullptr);
}

void extendCpuTime(double Seconds) {
  itimerspec Limit{};
  timer_gettime(cpuTimer(), &Limit);
  if (double Left = Limit.it_value.tv_sec + Limit.it_value.tv_nsec * 1e-9)
    limitCpuTime(Left + Seconds);
}

namespace {
/// The functions of this program, which its workers have at the same addresses.
class FunctionTable {
public:
  FunctionTable() {
    auto Opened = object::ObjectFile::createObjectFile("/proc/self/exe");
    if (!Opened) {
      consumeError(Opened.takeError());
      return;
    }
    Program = std::move(*Opened);
    for (object::ELFSymbolRef Symbol :
         cast<object::ELFObjectFileBase>(Program.getBinary())->symbols())
      if (Symbol.getELFType() == ELF::STT_FUNC && Symbol.getSize())
        Functions.push_back({cantFail(Symbol.getAddress()), Symbol.getSize(),
                             cantFail(Symbol.getName())});
    stable_sort(Functions, [](const Entry &A, const Entry &B) {
      return A.Start < B.Start;
    });
  }

  /// The mangled name of the function that returns to \p Address, or "".
  StringRef lookup(uint64_t Address) const {
    auto After = partition_point(
        Functions, [&](const Entry &E) { return E.Start < Address; });
    if (After == Functions.begin())
      return {};
    const Entry &Found = *std::prev(After);
    return Address <= Found.Start + Found.Size ? Found.Name : "";
  }

private:
  struct Entry {
    uint64_t Start, Size;
    StringRef Name;
  };
  object::OwningBinary<object::ObjectFile> Program;
  std::vector<Entry> Functions;
};
} // namespace

/// "ns::Class<T>::name(int) const + 12" becomes "ns::Class::name".
static std::string plainName(StringRef Symbol) {
  std::string Demangled = demangle(Symbol);
  std::string Name;
  unsigned Depth = 0;
  for (StringRef Rest = Demangled; !Rest.empty(); Rest = Rest.drop_front()) {
    while (Rest.consume_front("(anonymous namespace)::") ||
           Rest.consume_front("llvm::")) {
    }
    if (Rest.empty() || (Depth == 0 && Rest[0] == '('))
      break;
    if (Rest[0] == '<')
      ++Depth;
    else if (Rest[0] == '>' && Depth > 0)
      --Depth;
    else if (Depth == 0 && Rest[0] == ' ')
      Name.clear(); // What came before was the return type.
    else if (Depth == 0)
      Name += Rest[0];
  }
  return Name;
}

static const FunctionTable &ownFunctions() {
  static const FunctionTable Table;
  return Table;
}

RawStack currentStack() {
  void *Frames[128];
  RawStack Stack;
  for (void *Frame : ArrayRef(Frames, backtrace(Frames, std::size(Frames))))
    Stack.push_back(reinterpret_cast<uintptr_t>(Frame));
  return Stack;
}

std::vector<std::string> functionsOn(const RawStack &Stack) {
  std::vector<std::string> Names;
  for (uint64_t Address : Stack) {
    std::string Name = demangle(ownFunctions().lookup(Address));
    // A std::function has its lambda's name after its own signature.
    if (StringRef(Name).starts_with("std::_Function_handler<"))
      Name = StringRef(Name).split("), ").second.str();
    Names.push_back(plainName(Name));
  }
  erase(Names, "");
  return Names;
}

std::vector<std::string> stackFrames(StringRef Errors) {
  std::vector<std::string> Frames;
  auto Add = [&](StringRef Symbol) {
    if (std::string Name = plainName(Symbol); !Name.empty())
      Frames.push_back(std::move(Name));
  };
  for (StringRef Line : split(Errors, '\n')) {
    if (Line.consume_front(RawStackLabel)) {
      for (StringRef Word : split(Line.trim(), ' '))
        if (uint64_t Address = 0; to_integer(Word, Address))
          Add(ownFunctions().lookup(Address));
    } else if (!Line.empty() && isDigit(Line[0]) && Line.contains(" + ")) {
      // llc without a symbolizer: "4  libLLVM.so 0x7f00 name(int) + 12".
      Add(Line.split(" 0x").second.split(' ').second.rsplit(" + ").first);
    }
  }
  return Frames;
}

} // namespace iselfuzz
