// An MSP430 in the simulator of mspdebug, which is a child that takes commands.
// Its breakpoints cannot be combined with a limit on steps, so each stub is a
// jump to itself, and the code is stepped in batches until it spins at one.

#include "Board.h"
#include "SoftFloat.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace iselfuzz::board {

/// The last page has the stubs, and then the code that sets registers.
constexpr uint16_t FirstStub = Arena.Image + Arena.ImageSize,
                   Monitor = FirstStub + StubSize * MaxStubs,
                   ResetVector = 0xFFFE;
constexpr unsigned PC = 0, SP = 1, SR = 2;
/// The instructions `jmp $`, `mov #N, pc`, `mov #N, &ADDRESS` and `ret`.
constexpr uint16_t Spin = 0x3FFF, MoveImmediate = 0x4030,
                   StoreImmediate = 0x40B2, Return = 0x4130;
/// Carry, zero and negative.
constexpr uint16_t GarbageFlags = 7;

namespace {
class Mspdebug final : public Processor {
public:
  explicit Mspdebug(std::string Program) : Program(std::move(Program)) {}
  ~Mspdebug() override { stop(); }

  Traits traits() const override { return {EM_MSP430, 0, FirstStub}; }
  void addHelpers(HelperTable &Table) const override;
  void relocate(unsigned Type, uint8_t *Code, uint32_t Place,
                uint32_t Target) const override;
  void load(const Image &Linked) override { Loaded = &Linked; }
  void start(const Memory &Data, uint16_t Entry, uint16_t First,
             uint16_t Second, uint16_t Stack) override;
  std::optional<unsigned> resume(int64_t &Steps) override;
  bool keptRegisters() const override;
  void finish(Memory &Data) override;
  Bytes read(uint16_t Address, uint16_t Size) override;
  void write(uint16_t Address, const Bytes &Written) override;
  std::vector<Value> operands(std::span<const unsigned> Sizes,
                              bool IsSpecial) override;
  void leaveHelper(uint64_t Result, unsigned Size) override;

private:
  void launch();
  void stop();
  /// Sends the pending commands, and skips to a line that holds \p Mark.
  const char *await(const char *Mark);

  const std::string Program;
  pid_t Child = 0;
  FILE *Commands = nullptr, *Replies = nullptr;
  /// The whole memory travels in this file.
  const int Transfer = memfd_create("memory", 0);
  std::array<char, 256> Line{};
  const Image *Loaded = nullptr;
  std::array<uint16_t, 16> Registers{};
  uint16_t FirstStack = 0;
};
} // namespace

void Mspdebug::launch() {
  int In[2], Out[2];
  bool IsReady =
      Transfer >= 0 && !pipe2(In, O_CLOEXEC) && !pipe2(Out, O_CLOEXEC);
  Child = IsReady ? fork() : -1;
  if (Child < 0)
    throw std::runtime_error("cannot start " + Program);
  if (Child == 0) {
    dup2(In[0], STDIN_FILENO);
    dup2(Out[1], STDOUT_FILENO);
    dup2(Out[1], STDERR_FILENO);
    // Its prompt would read byte by byte, and echo. It ends at the first error.
    execl(Program.c_str(), "mspdebug", "-nq", "sim", "read /dev/stdin",
          nullptr);
    _exit(1);
  }
  std::signal(SIGPIPE, SIG_IGN);
  close(In[0]);
  close(Out[1]);
  Commands = fdopen(In[1], "w");
  Replies = fdopen(Out[0], "r");
}

void Mspdebug::stop() {
  if (Child <= 0)
    return;
  kill(Child, SIGKILL);
  waitpid(Child, nullptr, 0);
  std::fclose(Commands);
  std::fclose(Replies);
  Child = 0;
}

const char *Mspdebug::await(const char *Mark) {
  std::fflush(Commands);
  bool LacksInstruction = false;
  while (std::fgets(Line.data(), static_cast<int>(Line.size()), Replies)) {
    if (std::strstr(Line.data(), Mark))
      return Line.data();
    LacksInstruction |= std::strstr(Line.data(), "opcode") != nullptr;
  }
  stop();
  if (LacksInstruction)
    throw Mishap{Mishap::Unsupported, "mspdebug lacks an instruction"};
  throw std::runtime_error(Program + " has ended: " + Line.data());
}

void Mspdebug::addHelpers(HelperTable &Table) const {
  // clang-format off
  static constexpr std::pair<const char *, const char *> Twins[] = {
      {"cvtdf", "truncdfsf2"}, {"cvtfd", "extendsfdf2"},
      {"fixdli", "fixdfsi"}, {"fixdlli", "fixdfdi"},
      {"fixdul", "fixunsdfsi"}, {"fixdull", "fixunsdfdi"},
      {"fixfli", "fixsfsi"}, {"fixflli", "fixsfdi"},
      {"fixful", "fixunssfsi"}, {"fixfull", "fixunssfdi"},
      {"fltlid", "floatsidf"}, {"fltllid", "floatdidf"},
      {"fltuld", "floatunsidf"}, {"fltulld", "floatundidf"},
      {"fltlif", "floatsisf"}, {"fltllif", "floatdisf"},
      {"fltulf", "floatunsisf"}, {"fltullf", "floatundisf"},
      {"addf", "addsf3"}, {"subf", "subsf3"}, {"addd", "adddf3"},
      {"subd", "subdf3"}, {"mpyf", "mulsf3"}, {"divf", "divsf3"},
      {"mpyd", "muldf3"}, {"divd", "divdf3"},
      {"mpyi", "mulhi3"}, {"mpyl", "mulsi3"}, {"mpyll", "muldi3"},
      {"divi", "divhi3"}, {"divli", "divsi3"}, {"divlli", "divdi3"},
      {"divu", "udivhi3"}, {"divul", "udivsi3"}, {"divull", "udivdi3"},
      {"remi", "modhi3"}, {"remli", "modsi3"}, {"remlli", "moddi3"},
      {"remu", "umodhi3"}, {"remul", "umodsi3"}, {"remull", "umoddi3"},
      {"slll", "ashlsi3"}, {"srll", "lshrsi3"}, {"sral", "ashrsi3"}};
  // clang-format on
  const std::string Prefix = "__mspabi_";
  for (auto [Own, Common] : Twins)
    Table[Prefix + Own] = Table.at(std::string("__") + Common);
  for (const char *Product : {"mpyi", "mpyl", "mpyll"})
    for (const char *Multiplier : {"_hw", "_hw32", "_f5hw"})
      Table[Prefix + Product + Multiplier] = Table.at(Prefix + Product);
  // No result for a NaN suits every predicate. That of libgcc is 0.
  auto Compare = [](unsigned N, runtime::Format F) {
    return Helper{2, {N, N}, [=](Processor &Core, const Value *X) -> Value {
                    if (F.isNaN(X[0]) || F.isNaN(X[1]))
                      Core.Misused = "__mspabi_cmp";
                    return compare(F, X[0], X[1], 0);
                  }};
  };
  Table[Prefix + "cmpf"] = Compare(4, runtime::SingleFormat);
  Table[Prefix + "cmpd"] = Compare(8, runtime::DoubleFormat);
  for (const char *Name : {"addd", "subd", "mpyd", "divd", "cmpd", "mpyll",
                           "divlli", "divull", "remlli", "remull"})
    Table.at(Prefix + Name).IsSpecial = true;
}

void Mspdebug::relocate(unsigned Type, uint8_t *Code, uint32_t Place,
                        uint32_t Target) const {
  auto Set = [&](Value Word) { std::ranges::copy(toBytes(Word, 2), Code); };
  int Words = static_cast<int>(Target - Place - 2) / 2;
  switch (Type) {
  case 2: // R_MSP430_10_PCREL
    if (Words < -512 || Words >= 512)
      throw Mishap{Mishap::Unsupported, "a relative jump is out of range"};
    return Set((Code[1] & 0xFC) << 8 | (Words & 0x3FF));
  case 3: // R_MSP430_16
  case 5: // R_MSP430_16_BYTE
    return Set(Target);
  case 4: // R_MSP430_16_PCREL
  case 6: // R_MSP430_16_PCREL_BYTE
    return Set(Target - Place);
  default:
    throw Mishap{Mishap::Unsupported,
                 "unknown relocation " + std::to_string(Type)};
  }
}

static uint16_t garbageIn(unsigned Register) {
  return garbage(2 * Register) | garbage(2 * Register + 1) << 8;
}

static void emit(Bytes &Code, std::initializer_list<unsigned> Words) {
  for (unsigned Word : Words)
    Code.insert(Code.end(), {uint8_t(Word), uint8_t(Word >> 8)});
}

void Mspdebug::start(const Memory &Data, uint16_t Entry, uint16_t First,
                     uint16_t Second, uint16_t Stack) {
  if (!Child)
    launch();
  FirstStack = Stack;
  Bytes Page;
  for (unsigned Stub = 0; Stub < MaxStubs; ++Stub)
    emit(Page, {Spin});
  for (unsigned Register = 4; Register < 16; ++Register)
    emit(Page,
         {MoveImmediate + Register, Register == 12   ? First
                                    : Register == 13 ? Second
                                                     : garbageIn(Register)});
  emit(Page, {MoveImmediate + SP, Stack - 2U, MoveImmediate + SR, GarbageFlags,
              MoveImmediate + PC, Entry});
  Page.resize(ResetVector - FirstStub);
  emit(Page, {Monitor});

  Memory Whole = Data;
  std::ranges::copy(Page, &Whole[FirstStub]);
  std::ranges::copy(toBytes(FirstStub, 2), &Whole[Stack - 2]);
  if (pwrite(Transfer, &Whole[Arena.Stack], Whole.size() - Arena.Stack, 0) < 0)
    throw std::runtime_error("cannot write the memory for " + Program);
  // This resets the processor too.
  std::fprintf(Commands, "load_raw /dev/fd/%d %d\n", Transfer,
               static_cast<int>(Arena.Stack));
}

std::optional<unsigned> Mspdebug::resume(int64_t &Steps) {
  constexpr int FirstBatch = 512, LargestBatch = 1 << 16;
  for (int Batch = FirstBatch; Steps > 0;
       Batch = std::min(4 * Batch, LargestBatch)) {
    std::fprintf(Commands, "step %d\n", Batch);
    Steps -= Batch;
    // Four rows, such as "( PC: 0ff00)  ( R4: 0a9ce)  ( R8: ...".
    for (unsigned Row = 0; Row < 4; ++Row) {
      const char *Next = await(Row == 0 ? "( PC:" : "R");
      for (unsigned Register = Row; Register < 16; Register += 4) {
        Next = std::strchr(Next, ':');
        if (!Next)
          throw std::runtime_error("cannot read the registers of " + Program);
        Registers[Register] = std::strtoul(++Next, nullptr, 16);
      }
    }
    uint16_t At = Registers[PC];
    if (At >= FirstStub && At < Monitor)
      return (At - FirstStub) / StubSize;
    if (At < Loaded->CodeStart || At >= Loaded->CodeEnd)
      throw Mishap{Mishap::Fault, "a jump out of the code"};
  }
  return std::nullopt;
}

bool Mspdebug::keptRegisters() const {
  for (unsigned Register = 4; Register <= 10; ++Register)
    if (Registers[Register] != garbageIn(Register))
      return false;
  return Registers[SP] == FirstStack;
}

void Mspdebug::finish(Memory &Data) {
  auto Size = static_cast<int>(Data.size() - Arena.Stack);
  std::fprintf(Commands, "save_raw %d %d /dev/fd/%d\n",
               static_cast<int>(Arena.Stack), Size, Transfer);
  await("Done");
  if (pread(Transfer, &Data[Arena.Stack], Size, 0) != Size)
    throw std::runtime_error("cannot read the memory of " + Program);
}

static void checkRange(uint16_t Address, size_t Size) {
  if (Size && (Address < Arena.Stack || Address + Size > FirstStub))
    throw Mishap{Mishap::Fault, "a helper is given a bad address"};
}

Bytes Mspdebug::read(uint16_t Address, uint16_t Size) {
  checkRange(Address, Size);
  if (Size)
    std::fprintf(Commands, "md %d %d\n", Address, Size);
  Bytes Read;
  // Rows of 16, such as "00200: 41 42 ... |AB...|".
  while (Read.size() < Size) {
    const char *Next = std::strchr(await("|"), ':') + 1;
    for (int Column = 0; Column < 16 && Read.size() < Size; ++Column, Next += 3)
      Read.push_back(std::strtoul(Next, nullptr, 16));
  }
  return Read;
}

static void writeBytes(FILE *Commands, size_t Address, const Bytes &Written) {
  // A command has at most 1024 characters.
  constexpr size_t Most = 256;
  for (size_t Start = 0; Start < Written.size(); Start += Most) {
    std::fprintf(Commands, "mw %zu", Address + Start);
    for (size_t At = Start; At < std::min(Start + Most, Written.size()); ++At)
      std::fprintf(Commands, " %x", Written[At]);
    std::fputc('\n', Commands);
  }
}

void Mspdebug::write(uint16_t Address, const Bytes &Written) {
  checkRange(Address, Written.size());
  writeBytes(Commands, Address, Written);
}

std::vector<Value> Mspdebug::operands(std::span<const unsigned> Sizes,
                                      bool IsSpecial) {
  std::vector<Value> Operands;
  unsigned Register = IsSpecial ? 8 : 12;
  const uint16_t FirstOnStack = Registers[SP] + 2;
  uint16_t OnStack = FirstOnStack;
  for (unsigned Size : Sizes) {
    unsigned Words = (Size + 1) / 2, Left = 16 - Register;
    // Only the first operand on the stack may be split, and only one of 32
    // bits.
    bool MayBeSplit = Words == 2 && OnStack == FirstOnStack;
    Bytes Operand;
    if (Words <= Left || MayBeSplit)
      for (; Words && Register < 16; --Words)
        emit(Operand, {Registers[Register++]});
    std::ranges::copy(read(OnStack, 2 * Words), std::back_inserter(Operand));
    OnStack += 2 * Words;
    Operands.push_back(fromBytes({Operand.data(), Size}));
  }
  return Operands;
}

/// Turns the stub into a jump to code that restores it, and returns.
void Mspdebug::leaveHelper(uint64_t Result, unsigned Size) {
  uint16_t Stub = Registers[PC];
  Bytes Code, Jump;
  emit(Code, {StoreImmediate, Spin, Stub, MoveImmediate + SR, GarbageFlags,
              MoveImmediate + 11, garbageIn(11)});
  for (unsigned Word = 0; Word < 4; ++Word)
    emit(Code, {MoveImmediate + 12 + Word, 2 * Word < Size
                                               ? uint16_t(Result >> 16 * Word)
                                               : garbageIn(12 + Word)});
  emit(Code, {Return});
  emit(Jump, {0x3C00U + (Monitor - Stub - 2) / 2});
  writeBytes(Commands, Monitor, Code);
  writeBytes(Commands, Stub, Jump);
}

std::unique_ptr<Processor>
makeProcessor(std::span<const std::string> Emulator) {
  if (Emulator.size() != 1)
    throw std::runtime_error(
        "the emulator must be mspdebug, with no arguments");
  return std::make_unique<Mspdebug>(Emulator[0]);
}

} // namespace iselfuzz::board
