#include "triage/reduce/mir/MIRText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>

namespace iselfuzz {

/// Splits at the commas that are in no brackets.
static SmallVector<StringRef> splitList(StringRef Text) {
  SmallVector<StringRef> Items;
  int Depth = 0;
  size_t Start = 0;
  for (auto [Index, Letter] : enumerate(Text)) {
    Depth += (Letter == '(') - (Letter == ')');
    if (Letter == ',' && Depth == 0)
      Items.push_back(
          Text.slice(std::exchange(Start, Index + 1), Index).trim());
  }
  if (StringRef Last = Text.substr(Start).trim(); !Last.empty())
    Items.push_back(Last);
  return Items;
}

/// The "%3" of "implicit %3(s32)". Blocks and stack objects give names that no
/// register has.
static StringRef registerIn(StringRef Operand) {
  return Operand.substr(Operand.find('%')).take_while([](char Letter) {
    return isAlnum(Letter) || StringRef("%_-").contains(Letter);
  });
}

static std::string withRegister(StringRef Operand, StringRef New) {
  StringRef Old = registerIn(Operand);
  return (Operand.take_front(Old.begin() - Operand.begin()) + New +
          Operand.drop_front(Old.end() - Operand.begin()))
      .str();
}

MIRInstruction MIRInstruction::parse(StringRef Line) {
  MIRInstruction Parsed;
  auto [Rest, Memory] = Line.trim().split(" :: ");
  Parsed.Memory = Memory;
  if (auto [Results, Right] = Rest.split(" = "); !Right.empty()) {
    Rest = Right;
    for (StringRef Result : splitList(Results)) {
      auto [Head, TypeName] = Result.split('(');
      auto [Name, Class] = Head.split(':');
      Parsed.Results.push_back(
          {(Name.contains('%') ? Name.substr(Name.find('%')) : Name).str(),
           Class.str(), TypeName.rtrim(')').str()});
      // LLVM prints "%1:_(s8), %2:_ = G_UDIVREM", but cannot read it.
      if (Class == "_" && TypeName.empty() && Parsed.Results.size() > 1)
        Parsed.Results.back().TypeName = Parsed.Results.end()[-2].TypeName;
    }
  }
  // Flags are in lower case, and every opcode has a capital.
  for (;;) {
    auto [Word, After] = Rest.ltrim().split(' ');
    Rest = After;
    if (After.empty() || any_of(Word, isUpper)) {
      Parsed.Opcode = Word;
      break;
    }
    Parsed.Flags += Word.str() + ' ';
  }
  for (StringRef Operand : splitList(Rest)) {
    StringRef Name = registerIn(Operand);
    bool IsPlain = !Name.empty() && Operand.starts_with(Name) &&
                   Operand.substr(Name.size()).find_first_of(":(") == 0;
    Parsed.Operands.emplace_back(IsPlain ? Name : Operand);
  }
  return Parsed;
}

bool MIRInstruction::isReturn() const {
  return !isGeneric() && Results.empty() &&
         (StringRef(Opcode).contains("RET") || Opcode == "S_ENDPGM" ||
          Opcode == "BLR8");
}

bool MIRInstruction::isArtifact() const {
  static constexpr StringLiteral Artifacts[] = {
      "COPY",           "G_CONSTANT",
      "G_FCONSTANT",    "G_IMPLICIT_DEF",
      "G_TRUNC",        "G_ANYEXT",
      "G_ZEXT",         "G_SEXT",
      "G_MERGE_VALUES", "G_UNMERGE_VALUES",
      "G_BUILD_VECTOR", "G_CONCAT_VECTORS",
      "G_BITCAST"};
  return is_contained(Artifacts, Opcode);
}

bool MIRInstruction::isPure() const {
  StringRef Access = Memory;
  return (isGeneric() || Opcode == "COPY") && !Results.empty() &&
         all_of(Results, std::mem_fn(&MIRResult::isVirtual)) &&
         !StringRef(Opcode).contains("SIDE_EFFECTS") &&
         !Access.contains("store") && !Access.contains("volatile");
}

std::string MIRBlock::blockNamedBy(StringRef Operand) {
  if (!Operand.starts_with("%bb."))
    return {};
  return Operand.take_front(Operand.find_first_not_of("0123456789", 4)).str();
}

/// The class of each register in the table that LLVM prints before a body.
static StringMap<std::string> classesIn(StringRef Keys) {
  StringMap<std::string> Classes;
  for (StringRef Line : split(Keys, '\n'))
    if (auto [Id, Class] = Line.split("{ id: ").second.split(", class: ");
        !Class.empty())
      Classes["%" + Id.str()] = Class.take_front(Class.find_first_of(", }"));
  return Classes;
}

static void addLine(std::vector<MIRBlock> &Blocks, StringRef Line) {
  if (Line.starts_with("bb."))
    Blocks.push_back({.Label = Line.str()});
  else if (Blocks.empty())
    return;
  else if (Line.consume_front("liveins:"))
    Blocks.back().LiveIns = Line.trim();
  else if (Line.consume_front("successors:"))
    Blocks.back().Successors = Line.trim();
  else
    Blocks.back().Instructions.push_back(MIRInstruction::parse(Line));
}

std::optional<MIRText> MIRText::parse(StringRef Text) {
  enum class Part { Between, IR, Keys, Body } In = Part::Between;
  MIRText Parsed;
  unsigned Bodies = 0;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("---") || Line.starts_with("...")) {
      In = Line.starts_with("--- |") ? Part::IR : Part::Between;
    } else if (Line.starts_with("#")) {
      // The others, such as RUN lines, are about to become untrue.
      if (Line.starts_with("# iselfuzz"))
        Parsed.Comments += Line.str() + '\n';
    } else if (In == Part::IR) {
      Line.consume_front("  ");
      Parsed.IR += Line.str() + '\n';
    } else if (Line.starts_with("body:")) {
      In = Part::Body;
      ++Bodies;
    } else if (In == Part::Body && (Line.empty() || isSpace(Line[0]))) {
      Line = Line.split(';').first.trim();
      if (Line.ends_with("{"))
        return std::nullopt;
      if (!Line.empty())
        addLine(Parsed.Blocks, Line);
    } else if (!Line.trim().empty()) {
      In = Part::Keys;
      Parsed.Keys += Line.str() + '\n';
    }
  }
  if (Bodies != 1 || Parsed.Blocks.empty())
    return std::nullopt;
  StringMap<std::string> Classes = classesIn(Parsed.Keys);
  for (MIRInstruction *MI : Parsed.instructions())
    for (MIRResult &Result : MI->Results)
      if (Result.Class.empty())
        Result.Class = Classes.lookup(Result.Name);
  // Both know registers by their numbers, which are about to change.
  Parsed.dropKey("registers");
  Parsed.dropKey("liveins");
  return Parsed;
}

void MIRText::dropKey(StringRef Key) {
  std::string Kept;
  bool Dropping = false;
  for (StringRef Line : split(StringRef(Keys).rtrim(), '\n')) {
    if (!Line.empty() && isAlpha(Line[0]))
      Dropping = Line.split(':').first == Key;
    if (!Dropping)
      Kept += Line.str() + '\n';
  }
  Keys = std::move(Kept);
}

static void printInstruction(raw_ostream &OS, const MIRInstruction &MI,
                             const StringMap<std::string> &Numbers) {
  auto Numbered = [&](StringRef Operand) {
    auto Number = Numbers.find(registerIn(Operand));
    return Number == Numbers.end() ? Operand.str()
                                   : withRegister(Operand, Number->second);
  };
  ListSeparator Comma;
  OS << "    ";
  for (const MIRResult &Result : MI.Results) {
    OS << Comma << Numbered(Result.Name);
    if (!Result.Class.empty())
      OS << ':' << Result.Class;
    if (!Result.TypeName.empty())
      OS << '(' << Result.TypeName << ')';
  }
  OS << (MI.Results.empty() ? "" : " = ") << MI.Flags << MI.Opcode;
  for (auto [Index, Operand] : enumerate(MI.Operands))
    OS << (Index ? ", " : " ") << Numbered(Operand);
  OS << (MI.Memory.empty() ? "" : " :: ") << MI.Memory << '\n';
}

std::string MIRText::print() const {
  StringMap<std::string> Numbers;
  for (const MIRBlock &Block : Blocks)
    for (const MIRInstruction &MI : Block.Instructions)
      for (const MIRResult &Result : MI.Results)
        if (StringRef Name = registerIn(Result.Name);
            Name.starts_with(TemporaryPrefix) ||
            (Name.size() > 1 && isDigit(Name[1])))
          Numbers.try_emplace(Name, "%" + std::to_string(Numbers.size()));

  std::string Text = Comments;
  raw_string_ostream OS(Text);
  if (!IR.empty()) {
    OS << "--- |\n";
    for (StringRef Line : split(IR, '\n'))
      if (!Line.trim().empty())
        OS << "  " << Line << '\n';
    OS << "...\n";
  }
  OS << "---\n" << Keys << "body: |\n";
  for (const MIRBlock &Block : Blocks) {
    OS << "  " << Block.Label << '\n';
    if (!Block.Successors.empty())
      OS << "    successors: " << Block.Successors << '\n';
    if (!Block.LiveIns.empty())
      OS << "    liveins: " << Block.LiveIns << '\n';
    for (const MIRInstruction &MI : Block.Instructions)
      printInstruction(OS, MI, Numbers);
  }
  return Text + "...\n";
}

std::vector<std::string> MIRText::successorsOf(const MIRBlock &Block) const {
  std::vector<std::string> Names;
  auto Add = [&](const std::string &Name) {
    erase(Names, Name);
    if (!Name.empty())
      Names.push_back(Name);
  };
  for (StringRef Listed : splitList(Block.Successors))
    Add(MIRBlock::blockNamedBy(Listed));
  for (const MIRInstruction &MI : Block.Instructions)
    if (MI.isBranch())
      for (StringRef Operand : MI.Operands)
        Add(MIRBlock::blockNamedBy(Operand));
  const std::vector<MIRInstruction> &All = Block.Instructions;
  bool Stops =
      !All.empty() && (All.back().isBarrier() || All.back().isReturn());
  if (!Stops && &Block != &Blocks.back())
    Add(std::next(&Block)->name());
  return Names;
}

std::vector<MIRInstruction *> MIRText::instructions() {
  std::vector<MIRInstruction *> All;
  for (MIRBlock &Block : Blocks)
    append_range(All, make_pointer_range(Block.Instructions));
  return All;
}

MIRInstruction *MIRText::definitionOf(StringRef Name) {
  for (MIRBlock &Block : Blocks)
    for (MIRInstruction &MI : Block.Instructions)
      for (const MIRResult &Result : MI.Results)
        if (Result.isVirtual() && Result.Name == Name)
          return &MI;
  return nullptr;
}

std::string MIRText::typeOf(StringRef Name) {
  if (const MIRInstruction *MI = definitionOf(Name))
    for (const MIRResult &Result : MI->Results)
      if (Result.Name == Name)
        return Result.TypeName;
  return {};
}

bool MIRText::isUsed(StringRef Name) const {
  for (const MIRBlock &Block : Blocks)
    for (const MIRInstruction &MI : Block.Instructions)
      for (StringRef Operand : MI.Operands)
        if (registerIn(Operand) == Name)
          return true;
  return false;
}

void MIRText::replaceUses(const std::string &Old, const std::string &New) {
  for (MIRInstruction *MI : instructions())
    for (std::string &Operand : MI->Operands)
      if (registerIn(Operand) == Old)
        Operand = withRegister(Operand, New);
}

void MIRText::eraseIf(function_ref<bool(const MIRInstruction &)> IsDoomed) {
  for (MIRBlock &Block : Blocks)
    erase_if(Block.Instructions, IsDoomed);
}

void MIRText::sweep() {
  // From the effects backwards, so that a dead cycle of phis goes too.
  StringSet<> Live;
  auto IsDead = [&](const MIRInstruction &MI) {
    return MI.isPure() && none_of(MI.Results, [&](const MIRResult &Result) {
             return Live.contains(Result.Name);
           });
  };
  std::vector<MIRInstruction *> All = instructions();
  for (bool Grown = true; std::exchange(Grown, false);)
    for (const MIRInstruction *MI : reverse(All))
      if (!IsDead(*MI))
        for (StringRef Operand : MI->Operands)
          Grown |= Live.insert(registerIn(Operand)).second;
  eraseIf(IsDead);
}

Type *typeNamed(StringRef Name, LLVMContext &Context) {
  unsigned Lanes = 0, Number = 0;
  if (Name.consume_front("<") &&
      (Name.consumeInteger(10, Lanes) || !Name.consume_front(" x ")))
    return nullptr;
  if (!to_integer(Name.substr(1).rtrim('>'), Number, 10) ||
      (Name[0] == 's' && Number == 0))
    return nullptr;
  Type *Scalar = Name[0] == 'p' ? cast<Type>(PointerType::get(Context, Number))
                                : IntegerType::get(Context, Number);
  return Lanes ? FixedVectorType::get(Scalar, Lanes) : Scalar;
}

std::string constantText(const APInt &Number) {
  unsigned Width = Number.getBitWidth();
  if (Width == 1)
    return Number.isZero() ? "i1 false" : "i1 true";
  return "i" + utostr(Width) + " " + toString(Number, 10, /*Signed=*/true);
}

} // namespace iselfuzz
