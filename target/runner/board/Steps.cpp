// The board as a reproducer: PROGRAM SECONDS CASE.o CALLER.o EMULATOR...
// The exit status is 3 if the code goes wrong, and 4 if it cannot be run.

#include "Steps.h"

#include "Board.h"

#include <fstream>
#include <iostream>

using namespace iselfuzz::board;

// NOLINTNEXTLINE(readability-identifier-naming): drivers have this name.
extern "C" void iselfuzz_start();

static Board *Machine;
static const Addresses *Symbols;
static double Seconds;

namespace iselfuzz::steps {

void put(uint16_t Address, const uint8_t *Written, size_t Size) {
  Machine->put(Address, {Written, Size});
}

void put(uint16_t Address, Symbol From, size_t Size) {
  Machine->put(Address, Machine->get(Symbols->at(From.Name), Size));
}

void invoke(Symbol Function, uint16_t First, uint16_t Second, uint16_t Stack) {
  Machine->call(Symbols->at(Function.Name), First, Second, Stack, Seconds);
}

void show(uint16_t Address, size_t Size) {
  for (uint8_t Byte : Machine->get(Address, Size))
    std::cout.put(static_cast<char>(Byte));
}

void show(Symbol Pointer, size_t Size) {
  show(fromBytes(Machine->get(Symbols->at(Pointer.Name), 2)), Size);
}

} // namespace iselfuzz::steps

int main(int Count, char **Arguments) try {
  std::vector<std::string> Words(Arguments, Arguments + Count);
  Seconds = std::stod(Words.at(1));
  std::vector<Bytes> Objects;

  for (const std::string &Path : {Words.at(2), Words.at(3)}) {
    std::ifstream File(Path, std::ios::binary);
    Objects.emplace_back(std::istreambuf_iterator<char>(File),
                         std::istreambuf_iterator<char>());
  }
  Board Started(std::span(Words).subspan(4));
  Machine = &Started;
  Symbols = &Started.load(Objects, {});
  iselfuzz_start();
  return 0;
} catch (const Mishap &Caught) {
  std::cerr << Caught.Why << '\n';
  return Caught.What == Mishap::Unsupported ? 4 : 3;
} catch (const std::exception &Caught) {
  std::cerr << Caught.what() << '\n';
  return 4;
}
