// What a board must know of an architecture. A board is a program for the host
// that links the objects of a 16-bit target and runs them in a simulator. The
// host computes the runtime helpers, so no backend has a part in them.

#pragma once

#include "Arena.h"

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace iselfuzz::board {

using Bytes = std::vector<uint8_t>;
using Memory = std::array<uint8_t, 1 << 16>;
/// An operand or a result of a helper.
using Value = unsigned __int128;

inline constexpr const arena::Map &Arena = arena::Narrow;

/// Thrown when code cannot be linked, or does not return.
struct Mishap {
  enum Kind { Fault, Timeout, Unsupported } What;
  std::string Why;
};

inline Value fromBytes(std::span<const uint8_t> Little) {
  Value Number = 0;
  for (size_t Index = Little.size(); Index-- > 0;)
    Number = Number << 8 | Little[Index];
  return Number;
}

inline Bytes toBytes(Value Number, unsigned Size) {
  Bytes Little;
  for (; Little.size() < Size; Number >>= 8)
    Little.push_back(Number);
  return Little;
}

/// What a register or a byte of memory holds before it is set. Never zero.
inline uint8_t garbage(unsigned Place) { return 0x81 + Place * 37 % 125; }

class Processor;

struct Helper {
  /// The sizes in bytes.
  unsigned Result = 0;
  std::vector<unsigned> Parameters;
  std::function<Value(Processor &, const Value *Operands)> Compute;
  /// Whether it takes its operands otherwise than a function of C does.
  bool IsSpecial = false;
};

using HelperTable = std::map<std::string, Helper>;

/// Each helper that code calls gets a stub: an address at which the simulation
/// stops. The first stub is where the outermost call returns to.
inline constexpr unsigned MaxStubs = 96, StubSize = 2;

/// Linked code.
struct Image {
  /// The data space before a call. From Arena.Image up to Writable it is fixed.
  Memory Data;
  uint32_t Writable = 0;
  /// The program space, if the processor has one.
  Bytes Flash;
  uint32_t CodeStart = 0, CodeEnd = 0;

  /// What a pointer to each symbol holds.
  std::map<std::string, uint32_t> Symbols;
  std::vector<const Helper *> Stubs{nullptr};
};

class Processor {
public:
  virtual ~Processor() = default;

  struct Traits {
    uint16_t ElfMachine;
    /// The bytes of a program space whose addresses count words, or 0.
    uint32_t FlashSize;
    uint32_t FirstStub;
  };
  virtual Traits traits() const = 0;

  /// Adds the helpers that only this architecture has.
  virtual void addHelpers(HelperTable &Table) const = 0;

  /// Makes \p Code, which is at \p Place, refer to \p Target.
  virtual void relocate(unsigned Type, uint8_t *Code, uint32_t Place,
                        uint32_t Target) const = 0;
  /// The image must live until the next is loaded.
  virtual void load(const Image &Linked) = 0;

  /// Prepares to call Entry(First, Second), with garbage in other registers.
  virtual void start(const Memory &Data, uint16_t Entry, uint16_t First,
                     uint16_t Second, uint16_t Stack) = 0;
  /// Runs up to a stub and gives its index, unless \p Steps are spent first.
  virtual std::optional<unsigned> resume(int64_t &Steps) = 0;
  /// Whether the stack pointer and the callee-saved registers are as they were.
  virtual bool keptRegisters() const = 0;
  /// Ends the call, and gives the data space.
  virtual void finish(Memory &Data) = 0;

  // The rest is for a processor that has stopped at a helper's stub.

  virtual Bytes read(uint16_t Address, uint16_t Size) = 0;
  virtual void write(uint16_t Address, const Bytes &Written) = 0;
  virtual std::vector<Value> operands(std::span<const unsigned> Sizes,
                                      bool IsSpecial) = 0;
  /// Returns at most 8 bytes, with garbage in every register that may have it.
  virtual void leaveHelper(uint64_t Result, unsigned Size) = 0;

  /// Set by a helper that cannot do what the backend has called it for.
  std::string Misused;
};

/// The architecture's folder defines this. \p Emulator is a profile's command.
std::unique_ptr<Processor> makeProcessor(std::span<const std::string> Emulator);

} // namespace iselfuzz::board
