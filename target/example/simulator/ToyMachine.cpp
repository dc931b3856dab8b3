#include "ToyMachine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace toy {

/// In registers and on the stack, so that code which relies on zeros fails.
constexpr uint8_t Garbage = 0xA5;

Machine::Machine(const Program &Loaded) : Loaded(Loaded) {
  std::fill_n(R, NumRegisters, Garbage * 0x01010101U);
  R[SP] = StackEnd;
  for (auto [Offset, Initial] : enumerate(Loaded.Data))
    byte(DataStart + Offset) = Initial;
}

uint8_t &Machine::byte(Word Address) {
  if (Fault.empty() && (Address < DataStart || Address >= StackEnd))
    Fault = "no memory at 0x" + utohexstr(Address);
  auto [Page, IsNew] = Pages.try_emplace(Address / PageSize);
  if (IsNew && Address >= StackStart)
    Page->second.fill(Garbage);
  return Page->second[Address % PageSize];
}

Word Machine::load(Word Address, unsigned Size) {
  Word Value = 0;
  for (unsigned I = 0; I < Size; ++I)
    Value |= Word(byte(Address + I)) << 8 * I;
  return Value;
}

void Machine::store(Word Address, unsigned Size, Word Value) {
  for (unsigned I = 0; I < Size; ++I)
    byte(Address + I) = Value >> 8 * I;
}

void Machine::call(Word Entry) {
  constexpr size_t MaxDepth = 1 << 20;
  if (Callers.size() == MaxDepth)
    Fault = "calls nest too deeply";
  Callers.push_back({PC, R[SP], R[FP], R[BP]});
  PC = Entry;
}

void Machine::leave() {
  const Caller &Last = Callers.back();
  std::tie(PC, R[SP], R[FP], R[BP]) =
      std::tie(Last.PC, Last.SP, Last.FP, Last.BP);
  Callers.pop_back();
}

bool Machine::run(Word Entry, ArrayRef<Word> Arguments, uint64_t MaxSteps) {
  copy(Arguments.take_front(4), R);
  call(Entry);
  while (!Callers.empty() && Fault.empty()) {
    if (MaxSteps-- == 0)
      return false;
    if (PC - CodeStart >= Loaded.Code.size()) {
      Fault = "no code at 0x" + utohexstr(PC);
      break;
    }
    const Instruction &Next = Loaded.Code[PC++ - CodeStart];
    Next.Execute(*this, Next.Op);
  }
  return true;
}

static int64_t asSigned(Word Value) { return static_cast<int32_t>(Value); }
static Word pack(Word Low, Word High) { return (Low & 0xFFFF) | High << 16; }

// In the table, A and B are the registers of the second and third operand.
#define DOES(...)                                                              \
  []([[maybe_unused]] Machine &M, [[maybe_unused]] const Operands &Op) {       \
    [[maybe_unused]] Word *R = M.R, A = R[Op[1] % NumRegisters],               \
                          B = R[Op[2] % NumRegisters];                         \
    __VA_ARGS__;                                                               \
  }
#define GIVES(...) DOES(R[Op[0] % NumRegisters] = (__VA_ARGS__))
#define STORES(Size) DOES(M.store(A + Op[2], Size, R[Op[0] % NumRegisters]))
#define CONDITION(Name, Test)                                                  \
  {"set." Name, GIVES(Test)}, {                                                \
    "b." Name, DOES(A = M.Left; B = M.Right; M.PC = (Test) ? Op[0] : M.PC)     \
  }

decltype(Instruction::Execute) Machine::meaningOf(StringRef Name) {
  static const StringMap<decltype(Instruction::Execute)> Meanings = {
      {"li", GIVES(Op[1])},
      {"mov", GIVES(A)},
      {"lea", GIVES(A + Op[2])},
      {"sel", GIVES(A ? B : R[Op[3] % NumRegisters])},

      {"clz", GIVES(countl_zero(A))},
      {"ctz", GIVES(countr_zero(A))},
      {"popc", GIVES(popcount(A))},
      {"bswap", GIVES(byteswap(A))},
      {"brev", GIVES(reverseBits(A))},
      {"add", GIVES(A + B)},
      {"sub", GIVES(A - B)},
      {"mul", GIVES(A * B)},
      {"mulhs", GIVES(asSigned(A) * asSigned(B) >> 32)},
      {"mulhu", GIVES(uint64_t(A) * B >> 32)},
      {"and", GIVES(A & B)},
      {"or", GIVES(A | B)},
      {"xor", GIVES(A ^ B)},
      {"shl", GIVES(A << B % 32)},
      {"shr", GIVES(A >> B % 32)},
      {"sar", GIVES(asSigned(A) >> B % 32)},
      {"addi", GIVES(A + int16_t(Op[2]))},
      {"andi", GIVES(A & uint16_t(Op[2]))},
      {"ori", GIVES(A | uint16_t(Op[2]))},

      {"vpack", GIVES(pack(A, B))},
      {"vadd", GIVES(pack(A + B, (A >> 16) + (B >> 16)))},
      {"vsub", GIVES(pack(A - B, (A >> 16) - (B >> 16)))},
      {"vmul", GIVES(pack(A * B, (A >> 16) * (B >> 16)))},
      {"vscale", GIVES(pack(A * B, (A >> 16) * B))},

      {"lb", GIVES(M.load(A + Op[2], 1))},
      {"lh", GIVES(M.load(A + Op[2], 2))},
      {"lw", GIVES(M.load(A + Op[2], 4))},
      {"sb", STORES(1)},
      {"sh", STORES(2)},
      {"sw", STORES(4)},

      {"cmp", DOES(M.Left = R[Op[0] % NumRegisters]; M.Right = A)},
      {"subs", GIVES((M.Left = A) - (M.Right = B))},
      CONDITION("eq", A == B),
      CONDITION("ne", A != B),
      CONDITION("lt", asSigned(A) < asSigned(B)),
      CONDITION("le", asSigned(A) <= asSigned(B)),
      CONDITION("gt", asSigned(A) > asSigned(B)),
      CONDITION("ge", asSigned(A) >= asSigned(B)),
      CONDITION("ult", A < B),
      CONDITION("ule", A <= B),
      CONDITION("ugt", A > B),
      CONDITION("uge", A >= B),

      {"bnz", DOES(M.PC = R[Op[0] % NumRegisters] ? Op[1] : M.PC)},
      {"jump", DOES(M.PC = Op[0])},
      {"call", DOES(M.call(R[Op[0] % NumRegisters]))},
      {"ret", DOES(M.leave())},
      {"enter", DOES(R[FP] = R[SP]; R[SP] = R[BP] = (R[SP] - Op[0]) & -Op[1])},
      {"trap", DOES(M.Fault = "trap")},

      // The bodies of the built-in functions.
      {"fill", DOES(for (Word I = 0; I < R[2] && M.Fault.empty(); ++I)
                        M.byte(R[0] + I) = R[1])},
      {"move", DOES(for (Word I = 0; I < R[2] && M.Fault.empty(); ++I) {
         Word Offset = R[0] < R[1] ? I : R[2] - 1 - I;
         M.byte(R[0] + Offset) = M.byte(R[1] + Offset);
       })},
  };
  // There is no cache here for an access to go around.
  Name.consume_back(".u");
  return Meanings.lookup(Name);
}

} // namespace toy
