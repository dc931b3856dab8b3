// Links and calls code on a simulated processor. A Mishap is thrown on failure.

#pragma once

#include "Processor.h"

namespace iselfuzz::board {

using Addresses = std::map<std::string, uint32_t>;

/// The helpers of libgcc, libatomic and the C library, where int has 16 bits.
HelperTable commonHelpers();

/// Gives the quotient and the remainder, for operands of \p Size bytes.
std::pair<Value, Value> divide(Value A, Value B, unsigned Size, bool Signed);

/// Undefined symbols are looked up in \p Externals, and then in \p Helpers.
void link(Image &Linked, const std::vector<Bytes> &Objects,
          const Addresses &Externals, const HelperTable &Helpers,
          const Processor &Core);

class Board {
public:
  explicit Board(std::span<const std::string> Emulator);

  const Addresses &load(const std::vector<Bytes> &Objects,
                        const Addresses &Externals);
  /// Gives the memory its initial contents.
  void reset() { Data = Linked.Data; }
  void put(uint64_t Address, std::span<const uint8_t> Written);
  std::span<const uint8_t> get(uint64_t Address, uint64_t Size) const;
  /// Calls Entry(First, Second). Time is counted in instructions, so that a
  /// call ends alike on every host.
  void call(uint16_t Entry, uint16_t First, uint16_t Second, uint16_t Stack,
            double Seconds);
  const std::string &misused() const { return Core->Misused; }

private:
  void run(int64_t Steps);
  void compute(const Helper &Called);

  std::unique_ptr<Processor> Core;
  HelperTable Helpers = commonHelpers();
  Image Linked;
  Memory Data;
};

} // namespace iselfuzz::board
