// Toy's registers and memory, and what each instruction does to them.

#pragma once

#include "Program.h"

#include <unordered_map>

namespace toy {

class Machine {
public:
  explicit Machine(const Program &Loaded);

  /// Calls \p Entry. Returns false if it does not end within \p MaxSteps.
  bool run(Word Entry, llvm::ArrayRef<Word> Arguments, uint64_t MaxSteps);

  /// What the instruction \p Name does, or null if there is none.
  static decltype(Instruction::Execute) meaningOf(llvm::StringRef Name);

  uint8_t &byte(Word Address);

  /// Why the machine stopped, unless it returned.
  std::string Fault;

private:
  Word load(Word Address, unsigned Size);
  void store(Word Address, unsigned Size, Word Value);
  void call(Word Entry);
  void leave();

  const Program &Loaded;
  Word R[NumRegisters], PC = 0;
  /// The flags, as the two values that were compared last.
  Word Left = 0, Right = 0;

  struct Caller {
    Word PC, SP, FP, BP;
  };
  std::vector<Caller> Callers;

  static constexpr Word PageSize = 1024;
  std::unordered_map<Word, std::array<uint8_t, PageSize>> Pages;
};

} // namespace toy
