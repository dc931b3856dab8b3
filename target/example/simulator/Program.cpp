#include "Program.h"

#include "ToyMachine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace toy {

constexpr StringLiteral BuiltIns = R"(
  .text
memcpy:
memmove:
  move
  ret
memset:
  fill
  ret
)";

namespace {
/// Reads the files twice: once to place the labels, and once to use them.
class Assembler {
public:
  Assembler(ArrayRef<std::string> Files, const StringMap<Word> &Externals)
      : Files(Files.begin(), Files.end()), Externals(Externals) {
    this->Files.push_back(BuiltIns);
    Labels.resize(this->Files.size());
  }

  Expected<Program> run() {
    for (int Round = 0; Round < 2; ++Round) {
      Made.Code.clear();
      Made.Data.clear();
      Trouble.clear();
      for (File = 0; File < Files.size(); ++File) {
        InCode = true;
        for (StringRef Line : split(Files[File], '\n'))
          read(Line.split('#').first.trim());
      }
    }
    if (!Trouble.empty())
      return createStringError(Trouble);
    return std::move(Made);
  }

private:
  /// A register, a number, or a symbol with an offset.
  Word valueOf(StringRef Text) {
    int64_t Number = 0;
    if (!Text.getAsInteger(0, Number))
      return Number;
    if (size_t Sign = Text.find_last_of("+-"); Sign && Sign != StringRef::npos)
      return valueOf(Text.take_front(Sign)) +
             valueOf(Text.drop_front(Sign).ltrim('+'));
    static const StringMap<Word> Special = {{"sp", SP}, {"fp", FP}, {"bp", BP}};
    for (const StringMap<Word> *Table : std::array<const StringMap<Word> *, 4>{
             &Labels[File], &Made.Symbols, &Externals, &Special})
      if (auto Found = Table->find(Text); Found != Table->end())
        return Found->second;
    if (Text.starts_with("r") && !Text.drop_front().getAsInteger(10, Number))
      return Number;
    Trouble = "unknown symbol " + Text.str();
    return 0;
  }

  void define(StringRef Label, Word Address) {
    Labels[File][Label] = Address;
    Made.Symbols.try_emplace(Label, Address);
  }

  void grow(uint64_t Size, uint8_t Filler = 0) {
    constexpr uint64_t MaxData = 16 << 20;
    if (Size > MaxData)
      Trouble = "too much data";
    else
      Made.Data.resize(Size, Filler);
  }

  void read(StringRef Line) {
    if (Line.consume_back(":"))
      return define(Line, InCode ? CodeStart + Made.Code.size()
                                 : DataStart + Made.Data.size());
    auto [Name, Rest] = getToken(Line);
    SmallVector<StringRef, 4> Texts;
    SplitString(Rest, Texts, ", \t");
    if (Name.starts_with("."))
      return readDirective(Name, Texts);
    if (Name.empty())
      return;
    Instruction &Next = Made.Code.emplace_back();
    Next.Execute = Machine::meaningOf(Name);
    if (!Next.Execute)
      Trouble = "unknown instruction " + Name.str();
    for (auto [Operand, Text] : zip(Next.Op, Texts))
      Operand = valueOf(Text);
  }

  void readDirective(StringRef Name, SmallVectorImpl<StringRef> &Texts) {
    Texts.resize(3, "0");
    std::vector<uint8_t> &Data = Made.Data;
    unsigned Size = StringSwitch<unsigned>(Name)
                        .Case(".byte", 1)
                        .Case(".short", 2)
                        .Case(".long", 4)
                        .Default(0);
    if (Size) {
      for (unsigned I = 0; I < Size; ++I)
        Data.push_back(valueOf(Texts[0]) >> 8 * I);
    } else if (Name == ".zero") {
      grow(Data.size() + valueOf(Texts[0]), valueOf(Texts[1]));
    } else if (Name == ".p2align") {
      grow(alignTo(Data.size(), Word(1) << valueOf(Texts[0]) % 32));
    } else if (Name == ".comm") {
      grow(alignTo(Data.size(), std::max<Word>(valueOf(Texts[2]), 1)));
      define(Texts[0], DataStart + Data.size());
      grow(Data.size() + valueOf(Texts[1]));
    } else if (is_contained({".text", ".data", ".bss", ".section"}, Name)) {
      InCode = Name == ".text" || Texts[0].starts_with(".text");
    } else if (!is_contained({".globl", ".local", ".weak", ".hidden"}, Name)) {
      Trouble = "unknown directive " + Name.str();
    }
  }

  std::vector<StringRef> Files;
  const StringMap<Word> &Externals;
  /// A file's own labels come before those of the others.
  std::vector<StringMap<Word>> Labels;
  size_t File = 0;
  bool InCode = true;
  Program Made;
  std::string Trouble;
};
} // namespace

Expected<Program> assemble(ArrayRef<std::string> Files,
                           const StringMap<Word> &Externals) {
  return Assembler(Files, Externals).run();
}

} // namespace toy
