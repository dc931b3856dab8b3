#include "oracles/inputs/InputText.h"

#include "oracles/inputs/InputMemory.h"
#include "target/exec/Arena.h"
#include "target/ir/IRLimits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <algorithm>

namespace iselfuzz {

static std::string nameOf(const Type *Ty) {
  std::string Name;
  raw_string_ostream OS(Name);
  Ty->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  return Name;
}

static std::string nameOf(const Value &Named) {
  std::string Name;
  raw_string_ostream OS(Name);
  Named.printAsOperand(OS, /*PrintType=*/false);
  return Name;
}

static Error checkPlaces(ArrayRef<Buffer> Buffers, const arena::Map &Arena) {
  SmallVector<const Buffer *> Sorted(make_pointer_range(Buffers));
  sort(Sorted, [](const Buffer *Left, const Buffer *Right) {
    return Left->Address < Right->Address;
  });
  uint64_t Free = Arena.Buffers, End = Arena.Buffers + Arena.BuffersSize;
  for (const Buffer *Each : Sorted) {
    if (Each->Address < Arena.Buffers || Each->Address > End ||
        Each->Bytes.size() > End - Each->Address)
      return createStringError(
          formatv("the memory at {0:x} is not within {1:x} to {2:x}",
                  Each->Address, Arena.Buffers, End));
    if (Each->Address < Free)
      return createStringError(
          formatv("the memory at {0:x} overlaps another", Each->Address));
    Free = Each->Address + Each->Bytes.size();
  }
  return Error::success();
}

namespace {

/// LLVM's own parser of constants knows no addresses, cuts a number that is too
/// large down to size, and refuses `float 0.1`. A method that fails returns
/// false and leaves its reason in Mistake.
class InputParser {
public:
  InputParser(StringRef Text, const Function &F, unsigned UsualVScale)
      : Source(Text), Rest(Source), F(F), Layout(F.getDataLayout()) {
    Input.VScale = takesScalable(F) ? UsualVScale : 0;
    for (StructType *Named : F.getParent()->getIdentifiedStructTypes())
      if (Named->hasName())
        Names.NamedTypes[Named->getName()] = Named;
      else
        Names.Types.emplace(Names.Types.size(), Named);
  }

  Expected<CallInput> parse() {
    if (!parseVScale() || !parseArguments() || !parseMemories())
      return createStringError(Subject + Mistake);
    addMissingGlobals();
    if (Error Failure = checkPlaces(Input.Buffers, Arena))
      return Failure;
    return std::move(Input);
  }

private:
  bool fail(const Twine &Why) {
    Mistake = Why.str();
    return false;
  }

  bool expected(const Twine &What) {
    if (atEnd())
      return fail("expected " + What + ", but the text ends");
    return fail("expected " + What + " at '" + Rest.take_front(24) + "'");
  }

  bool atEnd() { return (Rest = Rest.ltrim()).empty(); }
  bool accept(StringRef Token) { return !atEnd() && Rest.consume_front(Token); }
  bool require(StringRef Token) {
    return accept(Token) || expected("'" + Token + "'");
  }

  /// The keyword or number that comes next.
  StringRef peekWord() {
    Rest = Rest.ltrim();
    return Rest.take_while(
        [](char C) { return isAlnum(C) || StringRef("+-._").contains(C); });
  }

  bool parseUnsigned(uint64_t &Number, StringRef What) {
    StringRef Word = peekWord();
    if (Word.getAsInteger(Word.starts_with("0x") ? 0 : 10, Number))
      return expected(What);
    return accept(Word);
  }

  bool parseVScale() {
    uint64_t Number = 0;
    if (!accept("vscale"))
      return Input.VScale || !takesScalable(F) ||
             expected("'vscale N;', since a parameter is scalable,");
    if (!parseUnsigned(Number, "a number"))
      return false;
    if (!isPowerOf2_64(Number) || Number > MaxVScale)
      return fail("vscale must be a power of two up to " + Twine(MaxVScale));
    Input.VScale = Number;
    return atEnd() || require(";");
  }

  bool parseArguments() {
    std::string Count = formatv("{0} takes {1} argument{2}", nameOf(F),
                                F.arg_size(), F.arg_size() == 1 ? "" : "s");
    for (const Argument &Parameter : F.args()) {
      Subject = formatv("argument {0}: ", Parameter.getArgNo() + 1);
      if (atEnd() || Rest.starts_with(";"))
        return fail("missing, since " + Count);
      RefValue &Value = Input.Arguments.emplace_back();
      Value.Ty = atVScale(Parameter.getType(), Input.VScale);
      if ((Parameter.getArgNo() > 0 && !require(",")) ||
          !parseTyped(Value.Ty, Value))
        return false;
    }
    Subject.clear();
    return atEnd() || Rest.starts_with(";") || F.arg_empty() ||
           expected("the end, since " + Count + ",");
  }

  bool parseType(Type *&Ty) {
    if (atEnd())
      return expected("a type");
    // Not a copy of Rest: LLVM relies on the null at the end of Source.
    SMDiagnostic Ignored;
    unsigned Read = 0;
    Ty = parseTypeAtBeginning(Rest, Read, Ignored, *F.getParent(), &Names);
    if (!Ty)
      return expected("a type");
    Ty = atVScale(Ty, Input.VScale);
    if (isTooLargeForValue(Ty) || !isInputType(Ty) || Ty->isScalableTy())
      return fail("no input can have the type " + nameOf(Ty));
    Rest = Rest.drop_front(Read);
    return true;
  }

  /// These append lanes to \p Value.
  bool parseTyped(Type *Wanted, RefValue &Value) {
    Type *Ty = nullptr;
    if (!parseType(Ty))
      return false;
    if (Ty != Wanted)
      return fail("expected " + nameOf(Wanted) + ", not " + nameOf(Ty));
    return parseValue(Ty, Value);
  }

  bool parseValue(Type *Ty, RefValue &Value) {
    StringRef Word = peekWord();
    if (is_contained({"zeroinitializer", "poison", "undef"}, Word)) {
      for (Type *LaneTy : laneTypes(Ty)) {
        Lane &Added = Value.Lanes.emplace_back(
            Lane::exactly(APInt(Layout.getTypeSizeInBits(LaneTy), 0)));
        Added.Poison = Word == "poison";
        if (Word == "undef")
          Added.Unspecified.setAllBits();
      }
      return accept(Word);
    }
    if (Ty->isVectorTy() && accept("splat")) {
      if (!require("(") || !parseTyped(Ty->getScalarType(), Value))
        return false;
      Value.Lanes.append(cast<FixedVectorType>(Ty)->getNumElements() - 1,
                         Lane(Value.Lanes.back()));
      return require(")");
    }
    if (Ty->isVectorTy() || Ty->isAggregateType())
      return parseMembers(Ty, Value);

    APInt Bits(Layout.getTypeSizeInBits(Ty), 0);
    if (!(Ty->isPointerTy()   ? parsePointer(Bits)
          : Ty->isIntegerTy() ? parseInteger(Bits)
                              : parseFloat(Ty, Bits)))
      return false;
    Value.Lanes.push_back(Lane::exactly(std::move(Bits)));
    return true;
  }

  bool parseMembers(Type *Ty, RefValue &Value) {
    SmallVector<Type *> Members(Ty->subtypes());
    StringRef Open = "{", Close = "}";
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
      Members.assign(Vector->getNumElements(), Vector->getElementType());
      Open = "<", Close = ">";
    } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
      Members.assign(Array->getNumElements(), Array->getElementType());
      Open = "[", Close = "]";
    } else if (cast<StructType>(Ty)->isPacked()) {
      Open = "<{", Close = "}>";
    }
    if (!require(Open))
      return false;
    for (auto [Index, Member] : enumerate(Members)) {
      if (Index > 0 && !accept(","))
        return expected(formatv("{0} members", Members.size()));
      if (!parseTyped(Member, Value))
        return false;
    }
    return require(Close);
  }

  /// \p Bits has its width already.
  bool parseInteger(APInt &Bits) {
    StringRef Word = peekWord(), Digits = Word;
    unsigned Width = Bits.getBitWidth();
    if (Width == 1 && (Word == "true" || Word == "false"))
      Digits = Word == "true" ? "1" : "0";
    bool IsNegative = Digits.consume_front("-");
    bool IsHex = Digits.consume_front("0x") || Digits.consume_front("u0x");
    APInt Size;
    if (Digits.size() > 2 * limits::IntegerBits ||
        Digits.getAsInteger(IsHex ? 16 : 10, Size))
      return expected("an integer");
    if (Size.getActiveBits() > Width ||
        (IsNegative && Size.zextOrTrunc(Width).ugt(APInt::getSignMask(Width))))
      return fail(Word + " does not fit in " + Twine(Width) + " bits");
    Bits = IsNegative ? -Size.zextOrTrunc(Width) : Size.zextOrTrunc(Width);
    return accept(Word);
  }

  bool parseFloat(Type *Ty, APInt &Bits) {
    StringRef Word = peekWord();
    APFloat Number(Ty->getFltSemantics());
    if (Word.starts_with("0x") && !Word.contains_insensitive('p')) {
      SMDiagnostic Ignored;
      Constant *Parsed = parseConstantValue(nameOf(Ty) + " " + Word.str(),
                                            Ignored, *F.getParent());
      if (!Parsed)
        return fail(Word + " is not how LLVM writes a " + nameOf(Ty));
      Number = cast<ConstantFP>(Parsed)->getValue();
    } else if (errorToBool(
                   Number.convertFromString(Word, APFloat::rmNearestTiesToEven)
                       .takeError())) {
      return expected("a floating-point number");
    }
    Bits = Number.bitcastToAPInt();
    return accept(Word);
  }

  /// What follows `inttoptr`, which zero-extends a narrow integer.
  bool parseCastOperand(APInt &Bits) {
    Type *Ty = nullptr;
    if (!require("(") || !parseType(Ty))
      return false;
    if (!Ty->isIntegerTy())
      return fail("inttoptr takes an integer, not " + nameOf(Ty));
    APInt Address(std::min(Ty->getIntegerBitWidth(), Bits.getBitWidth()), 0);
    if (!parseInteger(Address))
      return false;
    Bits = Address.zext(Bits.getBitWidth());
    return require("to") && parseType(Ty) && require(")");
  }

  bool parsePointer(APInt &Bits) {
    if (accept("null"))
      return true;
    if (accept("inttoptr"))
      return parseCastOperand(Bits);
    if (peekWord().empty() && Rest.starts_with("[")) {
      Buffer Pointee;
      if (!parseContents(Pointee.Bytes))
        return false;
      Bits =
          APInt(64, place(std::move(Pointee))).zextOrTrunc(Bits.getBitWidth());
      return true;
    }
    return !peekWord().empty() && isDigit(Rest.front())
               ? parseInteger(Bits)
               : expected("null, an address or [contents]");
  }

  bool parseItem(std::vector<uint8_t> &Bytes) {
    if (StringRef Word = peekWord();
        Word.starts_with("x") && Word != "x86_fp80") {
      std::string Decoded;
      if (Word.size() % 2 == 0 || !tryGetFromHex(Word.drop_front(), Decoded))
        return expected("two hexadecimal digits for each byte");
      Bytes.assign(Decoded.begin(), Decoded.end());
      return accept(Word);
    }
    RefValue Value;
    if (!parseType(Value.Ty) || !parseValue(Value.Ty, Value))
      return false;
    for (const Lane &Each : Value.Lanes)
      if (Each.Poison || !Each.Unspecified.isZero())
        return fail("memory cannot start out as poison or undef");
    Bytes = bytesOf(Value, Layout);
    return true;
  }

  bool parseContents(std::vector<uint8_t> &Bytes) {
    if (!require("["))
      return false;
    if (accept("]"))
      return true;
    do {
      std::vector<uint8_t> Item;
      uint64_t Times = 1;
      if (!parseItem(Item) || (accept("*") && !parseUnsigned(Times, "a count")))
        return false;
      BytesInAll =
          SaturatingMultiplyAdd<uint64_t>(Item.size(), Times, BytesInAll);
      if (BytesInAll > arena::Wide.BuffersSize)
        return fail("more memory than the limit of " +
                    Twine(arena::Wide.BuffersSize >> 20) + " MiB");
      for (; Times > 0 && !Item.empty(); --Times)
        append_range(Bytes, Item);
    } while (accept(","));
    return require("]");
  }

  /// Adds \p Memory at an address of our choice, far from the usual explicit
  /// ones, and returns that.
  uint64_t place(Buffer Memory) {
    Memory.Address = NextAddress;
    NextAddress =
        alignTo(NextAddress + Memory.Bytes.size(), Arena.Gap) + Arena.Gap;
    return Input.Buffers.emplace_back(std::move(Memory)).Address;
  }

  bool isGiven(const GlobalVariable &Global) const {
    return any_of(Input.Buffers, [&](const Buffer &Memory) {
      return Memory.Global == Global.getName();
    });
  }

  bool parseGlobal() {
    auto Globals = declaredGlobals(*F.getParent());
    const auto *Named = find_if(Globals, [&](const GlobalVariable *Global) {
      StringRef After = Rest;
      return After.consume_front(nameOf(*Global)) && !After.empty() &&
             (isSpace(After.front()) || After.front() == '=');
    });
    if (Named == Globals.end())
      return expected("a global that the module declares and uses");
    Subject = nameOf(**Named) + ": ";
    if (isGiven(**Named))
      return fail("given twice");
    accept(nameOf(**Named));

    Buffer Memory{.Global = (*Named)->getName().str()};
    bool HasAddress = accept("at");
    if ((HasAddress && !parseUnsigned(Memory.Address, "an address")) ||
        !require("=") || !parseContents(Memory.Bytes))
      return false;
    if (HasAddress)
      Input.Buffers.push_back(std::move(Memory));
    else
      placeGlobal(**Named, std::move(Memory.Bytes));
    return true;
  }

  void placeGlobal(const GlobalVariable &Global, std::vector<uint8_t> Bytes) {
    const uint64_t MostZeros = Arena.BuffersSize / 64;
    Bytes.resize(std::max<uint64_t>(Bytes.size(),
                                    std::min(declaredSize(Global), MostZeros)));
    NextAddress = alignTo(NextAddress, Global.getAlign().valueOrOne());
    place({0, std::move(Bytes), Global.getName().str()});
  }

  bool parseMemory() {
    if (!atEnd() && Rest.starts_with("@"))
      return parseGlobal();
    Buffer Memory;
    if (!parseUnsigned(Memory.Address, "a global or an address"))
      return false;
    Subject = formatv("memory at {0:x}: ", Memory.Address);
    if (!require("=") || !parseContents(Memory.Bytes))
      return false;
    Input.Buffers.push_back(std::move(Memory));
    return true;
  }

  bool parseMemories() {
    for (bool IsFirst = F.arg_empty(); !atEnd(); IsFirst = false) {
      Subject = IsFirst ? nameOf(F) + " takes no arguments: " : "";
      if ((!accept(";") && !IsFirst && !require(";")) || !parseMemory())
        return false;
    }
    return true;
  }

  void addMissingGlobals() {
    for (const GlobalVariable *Global : declaredGlobals(*F.getParent()))
      if (!isGiven(*Global))
        placeGlobal(*Global, {});
  }

  const std::string Source;
  StringRef Rest;
  const Function &F;
  const DataLayout &Layout;
  const arena::Map &Arena = arena::of(Layout);
  SlotMapping Names;

  CallInput Input;
  uint64_t NextAddress = Arena.Buffers + Arena.BuffersSize / 2;
  uint64_t BytesInAll = 0;
  /// What is being read, and what is wrong with it.
  std::string Subject, Mistake;
};

} // namespace

Expected<CallInput> parseInput(StringRef Text, const Function &F,
                               unsigned UsualVScale) {
  // To LLVM's lexer, a semicolon would hide the rest of the line.
  std::string Uncommented = Text.str();
  std::ranges::replace(Uncommented, ';', ',');
  if (Error Failure = checkTextLimits(Uncommented, "input"))
    return Failure;
  return InputParser(Text, F, UsualVScale).parse();
}

std::string formatBytes(const RefBytes &Memory) {
  constexpr size_t ShortestRun = 8;
  size_t Size = Memory.Bytes.size();
  auto DigitsAt = [&](size_t Index) -> std::string {
    bool IsDefined = Memory.Defined.empty() || Memory.Defined[Index] == 0xFF;
    return IsDefined ? toHex(Memory.Bytes[Index], /*LowerCase=*/true) : "??";
  };
  SmallVector<std::string> Items;
  bool LastIsOpen = false;
  for (size_t Start = 0, End = 0; Start < Size; Start = End) {
    std::string Digits = DigitsAt(Start);
    while (End < Size && DigitsAt(End) == Digits)
      ++End;
    bool IsRun = End - Start >= ShortestRun;
    if (IsRun)
      Items.push_back(formatv("x{0} * {1}", Digits, End - Start));
    else if (!LastIsOpen)
      Items.push_back("x");
    for (size_t Index = Start; !IsRun && Index < End; ++Index)
      Items.back() += Digits;
    LastIsOpen = !IsRun;
  }
  return "[" + join(Items, ", ") + "]";
}

static std::string formatArgument(const RefValue &Shown) {
  if (!Shown.Ty->isPointerTy())
    return formatValue(Shown);
  const Lane &Pointer = Shown.Lanes.front();
  if (Pointer.Poison || !Pointer.Unspecified.isZero() || Pointer.Bits.isZero())
    return formatValue(Shown);
  return nameOf(Shown.Ty) + " 0x" +
         StringRef(toString(Pointer.Bits, 16, /*Signed=*/false)).lower();
}

std::string formatInput(const CallInput &Input, const Function &F) {
  std::string Text =
      join(to_vector(map_range(Input.Arguments, formatArgument)), ", ");
  for (const Buffer &Memory : Input.Buffers) {
    if (!Text.empty())
      Text += "; ";
    if (const GlobalValue *Global = F.getParent()->getNamedValue(Memory.Global))
      Text += nameOf(*Global) + " at ";
    Text +=
        formatv("{0:x} = {1}", Memory.Address, formatBytes({Memory.Bytes, {}}));
  }
  if (Input.VScale)
    Text.insert(0,
                "vscale " + utostr(Input.VScale) + (Text.empty() ? "" : "; "));
  return Text;
}

} // namespace iselfuzz
