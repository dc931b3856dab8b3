#include "Board.h"

#include <algorithm>

namespace iselfuzz::board {

/// About what the simulators do. A call that is allowed more than MaxSeconds is
/// given up then, with no verdict.
constexpr double StepsPerSecond = 5e7, MaxSeconds = 8;
constexpr int64_t StepsPerHelper = 500;

/// Nothing protects memory, so a call that changes this much of the stack's far
/// end is out of room. No frame is large enough to skip it: the reference
/// bounds the allocas, and the room for code bounds the spills.
constexpr uint64_t GuardSize = Arena.StackSize / 2;

Board::Board(std::span<const std::string> Emulator)
    : Core(makeProcessor(Emulator)) {
  Core->addHelpers(Helpers);
}

const Addresses &Board::load(const std::vector<Bytes> &Objects,
                             const Addresses &Externals) {
  Linked = {};
  link(Linked, Objects, Externals, Helpers, *Core);
  Core->load(Linked);
  reset();
  return Linked.Symbols;
}

void Board::put(uint64_t Address, std::span<const uint8_t> Written) {
  if (Written.empty())
    return;
  if (Address < Arena.Arguments ||
      Address + Written.size() > Arena.Buffers + Arena.BuffersSize)
    throw Mishap{Mishap::Unsupported, "the input does not fit the memory"};
  std::ranges::copy(Written, &Data[Address]);
}

std::span<const uint8_t> Board::get(uint64_t Address, uint64_t Size) const {
  if (Size == 0)
    return {};
  if (Address + Size > Data.size())
    throw Mishap{Mishap::Unsupported, "the output does not fit the memory"};
  return {&Data[Address], Size};
}

void Board::compute(const Helper &Called) {
  // A larger result goes where a hidden first parameter points.
  bool IsIndirect = Called.Result > 8;
  std::vector<unsigned> Sizes = Called.Parameters;
  if (IsIndirect)
    Sizes.insert(Sizes.begin(), 2);
  std::vector<Value> Operands = Core->operands(Sizes, Called.IsSpecial);
  Value Result = Called.Compute(*Core, Operands.data() + IsIndirect);
  if (!IsIndirect)
    return Core->leaveHelper(Result, Called.Result);
  Core->write(Operands[0], toBytes(Result, Called.Result));
  Core->leaveHelper(Operands[0], 2);
}

void Board::run(int64_t Steps) {
  while (std::optional<unsigned> Stub = Core->resume(Steps)) {
    if (*Stub >= Linked.Stubs.size())
      throw Mishap{Mishap::Fault, "a jump out of the code"};
    if (*Stub == 0) {
      if (Core->keptRegisters())
        return;
      throw Mishap{Mishap::Fault,
                   "a callee-saved register or the stack pointer is changed"};
    }
    compute(*Linked.Stubs[*Stub]);
    Steps -= StepsPerHelper;
  }
  throw Mishap{Mishap::Timeout, "out of CPU time"};
}

void Board::call(uint16_t Entry, uint16_t First, uint16_t Second,
                 uint16_t Stack, double Seconds) {
  Core->Misused.clear();
  Core->start(Data, Entry, First, Second, Stack);
  std::optional<Mishap> Ending;
  try {
    run(static_cast<int64_t>(std::min(Seconds, MaxSeconds) * StepsPerSecond));
  } catch (const Mishap &Caught) {
    if (Caught.What == Mishap::Unsupported)
      throw;
    Ending = Caught;
  }
  Core->finish(Data);
  auto IsChanged = [&](uint64_t Start, uint64_t End) {
    return !std::equal(&Data[Start], &Data[End], &Linked.Data[Start]);
  };
  if (IsChanged(Arena.Stack, Arena.Stack + GuardSize))
    throw Mishap{Mishap::Unsupported, "the stack may have overflowed"};
  if (Ending && Ending->What == Mishap::Timeout && Seconds > MaxSeconds)
    throw Mishap{Mishap::Unsupported, "the simulator is too slow for it"};
  if (Ending)
    throw Mishap(*Ending);
  if (IsChanged(Arena.Image, Linked.Writable))
    throw Mishap{Mishap::Fault, "a write to code or to a constant"};
}

} // namespace iselfuzz::board
