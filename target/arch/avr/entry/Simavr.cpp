// An AVR core of libsimavr, with no peripherals and 64 KiB of RAM.

#if !__has_include(<simavr/sim_avr.h>)
#error install the Debian package libsimavr-dev
#endif

#include "Board.h"

#include <algorithm>
#include <cstdlib>
#include <elf.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

namespace iselfuzz::board {

constexpr uint32_t FlashSize = 128 << 10, FirstStub = 2;
/// As far as rjmp reaches. On a device with no more, it wraps around.
constexpr uint32_t SmallFlashSize = 8 << 10;

/// The simulator tells of an invalid instruction only in its log.
static bool HasComplained;

namespace {
class Simavr final : public Processor {
public:
  explicit Simavr(const std::string &Device);

  Traits traits() const override {
    return {EM_AVR, Core.flashend + 1, FirstStub};
  }
  void addHelpers(HelperTable &Table) const override;
  void relocate(unsigned Type, uint8_t *Code, uint32_t Place,
                uint32_t Target) const override;
  void load(const Image &Linked) override;
  void start(const Memory &Data, uint16_t Entry, uint16_t First,
             uint16_t Second, uint16_t Stack) override;
  std::optional<unsigned> resume(int64_t &Steps) override;
  bool keptRegisters() const override;
  void finish(Memory &Data) override {
    std::copy_n(Core.data, Data.size(), Data.begin());
  }
  Bytes read(uint16_t Address, uint16_t Size) override {
    Bytes Read(Size);
    for (uint8_t &Byte : Read)
      Byte = Core.data[Address++];
    return Read;
  }
  void write(uint16_t Address, const Bytes &Written) override {
    for (uint8_t Byte : Written)
      Core.data[Address++] = Byte;
  }
  std::vector<Value> operands(std::span<const unsigned> Sizes,
                              bool IsSpecial) override;
  void leaveHelper(uint64_t Result, unsigned Size) override;

private:
  uint16_t wordAt(uint32_t Address) const {
    return Core.flash[Address] | Core.flash[Address + 1] << 8;
  }
  uint16_t stackPointer() const { return fromBytes({&Core.data[R_SPL], 2}); }
  void clobber();
  void step();

  const bool IsSmall;
  avr_t Core{};
  const Image *Loaded = nullptr;
  uint16_t FirstStack = 0;
};
} // namespace

Simavr::Simavr(const std::string &Device) : IsSmall(Device == "small-flash") {
  avr_global_logger_set([](avr_t *, int Level, const char *, va_list) {
    HasComplained |= Level == LOG_ERROR;
  });
  Core.mmcu = "generic";
  Core.ioend = 0xFF;
  Core.ramend = 0xFFFF;
  Core.flashend = (IsSmall ? SmallFlashSize : FlashSize) - 1;
  Core.rampz = AVR_IO_TO_DATA(0x3B);
  Core.eind = AVR_IO_TO_DATA(0x3C);
  avr_init(&Core);
  Core.address_size = Device == "large-flash" ? 3 : 2;
  // elpm reads at any address of 24 bits, unchecked.
  std::free(Core.flash);
  Core.flash = static_cast<uint8_t *>(std::calloc(1 << 24, 1));
}

void Simavr::addHelpers(HelperTable &Table) const {
  // Their registers are those of a function that returns both in a structure.
  for (auto [Mode, N] : {std::pair{"qi4", 1U}, {"hi4", 2U}, {"si4", 4U}})
    for (bool Signed : {false, true})
      Table[std::string(Signed ? "__divmod" : "__udivmod") + Mode] = {
          2 * N, {N, N}, [=](Processor &, const Value *X) {
            auto [Quotient, Rest] = divide(X[0], X[1], N, Signed);
            return Quotient | Rest << 8 * N;
          }};
  // LLVM returns a bfloat where a float starts, but a 16-bit integer two
  // registers up.
  for (auto &[Name, Each] : Table)
    if (Name.ends_with("bf2") && Name.starts_with("__trunc")) {
      Each.Result = 4;
      Each.Compute = [Plain = Each.Compute](Processor &Core, const Value *X) {
        return Plain(Core, X) * 0x10001;
      };
    }
  // LLVM calls these for a float, since that is avr-libc's double.
  Table["sin"] = Table["sinf"];
  Table["cos"] = Table["cosf"];
}

void Simavr::relocate(unsigned Type, uint8_t *Code, uint32_t Place,
                      uint32_t Target) const {
  auto Set = [&](unsigned Offset, uint16_t Mask, uint32_t Bits) {
    Value Old = fromBytes({Code + Offset, 2});
    std::ranges::copy(toBytes((Old & ~Mask) | (Bits & Mask), 2), Code + Offset);
  };
  auto Immediate = [&](uint8_t Byte) {
    Set(0, 0x0F0F, (Byte & 0xF0) << 4 | (Byte & 0x0F));
  };
  auto Distance = [&](int Reach, bool Wraps) {
    int Words = static_cast<int>(Target - Place - 2) / 2;
    if (!Wraps && (Words < -Reach || Words >= Reach))
      throw Mishap{Mishap::Unsupported, "a relative jump is out of range"};
    return Words;
  };
  // clang-format off
  switch (Type) {
  case 2: return Set(0, 0x03F8, Distance(64, false) << 3); // R_AVR_7_PCREL
  case 3: // R_AVR_13_PCREL
    return Set(0, 0x0FFF, Distance(2048, IsSmall));
  case 4: return Set(0, 0xFFFF, Target);            // R_AVR_16
  case 5: return Set(0, 0xFFFF, Target >> 1);       // R_AVR_16_PM
  case 6: return Immediate(Target);                 // R_AVR_LO8_LDI
  case 7: return Immediate(Target >> 8);            // R_AVR_HI8_LDI
  case 9: return Immediate(-Target);                // R_AVR_LO8_LDI_NEG
  case 10: return Immediate(-Target >> 8);          // R_AVR_HI8_LDI_NEG
  case 12: case 24: return Immediate(Target >> 1);  // R_AVR_LO8_LDI_PM, _GS
  case 13: case 25: return Immediate(Target >> 9);  // R_AVR_HI8_LDI_PM, _GS
  case 15: return Immediate(-Target >> 1);          // R_AVR_LO8_LDI_PM_NEG
  case 16: return Immediate(-Target >> 9);          // R_AVR_HI8_LDI_PM_NEG
  case 18: return Set(2, 0xFFFF, Target >> 1);      // R_AVR_CALL
  default:
    throw Mishap{Mishap::Unsupported,
                 "unknown relocation " + std::to_string(Type)};
  }
  // clang-format on
}

void Simavr::load(const Image &Linked) {
  // LLVM looks for arguments on the stack as if return addresses had two bytes.
  // That fault of a stand-in would be laid to the case.
  if (Core.address_size == 3 && Linked.Symbols.contains("iselfuzz_results"))
    throw Mishap{Mishap::Unsupported,
                 "stand-ins are not sound with return addresses of 3 bytes"};
  std::ranges::copy(Linked.Flash, Core.flash);
  Loaded = &Linked;
}

static bool isCalleeSaved(unsigned Register) {
  return (Register >= 2 && Register <= 17) || Register == 28 || Register == 29;
}

void Simavr::clobber() {
  for (unsigned Register = 0; Register < 32; ++Register)
    if (Register != 1 && !isCalleeSaved(Register))
      Core.data[Register] = garbage(Register);
  for (int Flag : {S_C, S_Z, S_N, S_V, S_S, S_H, S_T})
    Core.sreg[Flag] = Flag != S_V;
}

void Simavr::start(const Memory &Data, uint16_t Entry, uint16_t First,
                   uint16_t Second, uint16_t Stack) {
  std::ranges::copy(Data, Core.data);
  avr_reset(&Core);
  for (unsigned Register = 0; Register < 32; ++Register)
    Core.data[Register] = Register == 1 ? 0 : garbage(Register);
  clobber();
  write(24, toBytes(First, 2));
  write(22, toBytes(Second, 2));
  FirstStack = Stack;
  _avr_sp_set(&Core, Stack);
  _avr_push_addr(&Core, FirstStub);
  Core.pc = 2 * Entry;
  HasComplained = false;
}

bool Simavr::keptRegisters() const {
  for (unsigned Register = 0; Register < 32; ++Register)
    if (isCalleeSaved(Register) && Core.data[Register] != garbage(Register))
      return false;
  return Core.data[1] == 0 && stackPointer() == FirstStack;
}

void Simavr::step() {
  uint16_t Opcode = wordAt(Core.pc);
  // Version 1.6 takes some adiw and sbiw for long instructions when it skips.
  bool MaySkip = (Opcode & 0xFC00) == 0x1000 || (Opcode & 0xFC00) == 0xFC00 ||
                 (Opcode & 0xFD00) == 0x9900;
  if (MaySkip && (wordAt(Core.pc + 2) & 0xFE0C) == 0x960C)
    throw Mishap{Mishap::Unsupported, "simavr may skip too far"};
  uint16_t Z = fromBytes({&Core.data[R_ZL], 2});
  Core.pc = avr_run_one(&Core);
  // The reference has one memory for all address spaces. So constants for the
  // flash lie in RAM, where lpm and elpm find them.
  if ((Opcode & 0xFFEF) == 0x95C8)
    Core.data[0] = Core.data[Z];
  else if ((Opcode & 0xFE0C) == 0x9004)
    Core.data[Opcode >> 4 & 31] = Core.data[Z];
  if (HasComplained || Core.state != cpu_Running)
    throw Mishap{Mishap::Unsupported, "simavr lacks an instruction"};
}

std::optional<unsigned> Simavr::resume(int64_t &Steps) {
  for (; Steps > 0; --Steps) {
    if (Core.pc < FirstStub || Core.pc >= Loaded->CodeEnd)
      throw Mishap{Mishap::Fault, "a jump out of the code"};
    if (Core.pc < Loaded->CodeStart)
      return (Core.pc - FirstStub) / StubSize;
    step();
  }
  return std::nullopt;
}

std::vector<Value> Simavr::operands(std::span<const unsigned> Sizes, bool) {
  if (Core.data[1] != 0)
    throw Mishap{Mishap::Fault, "r1 is not zero at a call"};
  std::vector<Value> Operands;
  // From r25 down to r8. What follows one that does not fit is on the stack.
  int Register = 26;
  uint16_t OnStack = stackPointer() + 1 + Core.address_size;
  for (unsigned Size : Sizes) {
    Register -= static_cast<int>(Size + Size % 2);
    Operands.push_back(
        fromBytes(read(Register >= 8 ? Register : OnStack, Size)));
    OnStack += Register >= 8 ? 0 : Size;
  }
  return Operands;
}

void Simavr::leaveHelper(uint64_t Result, unsigned Size) {
  clobber();
  write(26 - Size - Size % 2, toBytes(Result, Size));
  Bytes Return = read(stackPointer() + 1, Core.address_size);
  std::ranges::reverse(Return);
  Core.pc = 2 * fromBytes(Return);
  _avr_sp_set(&Core, stackPointer() + Core.address_size);
}

std::unique_ptr<Processor>
makeProcessor(std::span<const std::string> Emulator) {
  std::string Device = Emulator.size() == 2 ? Emulator[1] : "";
  if (Emulator.size() != 2 || Emulator[0] != "simavr" ||
      (Device != "small-flash" && Device != "medium-flash" &&
       Device != "large-flash"))
    throw std::runtime_error("the emulator must be simavr, with small-flash, "
                             "medium-flash or large-flash");
  return std::make_unique<Simavr>(Device);
}

} // namespace iselfuzz::board
