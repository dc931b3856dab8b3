#include "target/ir/IRLimits.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

namespace iselfuzz {

static int nestingChange(lltok::Kind Token) {
  using namespace lltok;
  if (is_contained({lparen, lsquare, lbrace, less}, Token))
    return 1;
  return is_contained({rparen, rsquare, rbrace, greater}, Token) ? -1 : 0;
}

static Error checkText(StringRef Text, StringRef Name, bool WithSizes) {
  SourceMgr Sources;
  unsigned Id =
      Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text), SMLoc());
  LLVMContext Context;
  SMDiagnostic LeftToTheParser;
  LLLexer Lexer(Sources.getMemoryBuffer(Id)->getBuffer(), Sources,
                LeftToTheParser, Context);
  auto Refuse = [&](const Twine &Cause) {
    return createStringError(Name + ":" +
                             Twine(Sources.FindLineNumber(Lexer.getLoc())) +
                             ": " + Cause);
  };

  int Depth = 0;
  bool AtLaneCount = false;
  for (lltok::Kind Token = Lexer.Lex(); Token != lltok::Eof;
       Token = Lexer.Lex()) {
    Depth += nestingChange(Token);
    if (Depth > static_cast<int>(limits::Nesting))
      return Refuse("nested deeper than the limit of " +
                    Twine(limits::Nesting));
    if (!WithSizes)
      continue;
    if (Token == lltok::Type && Lexer.getTyVal()->isIntegerTy() &&
        Lexer.getTyVal()->getIntegerBitWidth() > limits::IntegerBits)
      return Refuse(formatv("i{0} is wider than the limit of i{1}",
                            Lexer.getTyVal()->getIntegerBitWidth(),
                            limits::IntegerBits));
    if (Token == lltok::APSInt && AtLaneCount &&
        Lexer.getAPSIntVal() > limits::VectorLanes)
      return Refuse("a vector has more lanes than the limit of " +
                    Twine(limits::VectorLanes));
    AtLaneCount =
        Token == lltok::less ||
        (AtLaneCount && (Token == lltok::kw_vscale || Token == lltok::kw_x));
  }
  return Error::success();
}

Error checkTextNesting(StringRef Text, StringRef Name) {
  return checkText(Text, Name, /*WithSizes=*/false);
}

Error checkTextLimits(StringRef Text, StringRef Name) {
  return checkText(Text, Name, /*WithSizes=*/true);
}

namespace {

/// Measures each type once: a few lines of structs can name billions of lanes.
class TypeMeter {
public:
  struct Extent {
    /// With at least a byte for each lane.
    uint64_t Bytes = 1;
    unsigned Depth = 0;
    /// Of its widest scalar and its longest vector.
    unsigned Bits = 0, Lanes = 0;
  };

  Extent measure(Type *Ty, unsigned Level = 0) {
    if (Level > limits::Nesting)
      return {};
    if (auto Found = Known.find(Ty); Found != Known.end())
      return Found->second;
    Extent Whole;
    if (!Ty->isAggregateType() && !Ty->isVectorTy()) {
      Whole.Bytes = Ty->isPointerTy() ? 8 : (Ty->getScalarSizeInBits() + 7) / 8;
      Whole.Bits = Ty->getScalarSizeInBits();
      return Whole;
    }
    uint64_t Sum = 0;
    for (Type *Member : Ty->subtypes()) {
      Extent Part = measure(Member, Level + 1);
      Sum = SaturatingAdd(Sum, Part.Bytes);
      Whole.Depth = std::max(Whole.Depth, Part.Depth + 1);
      Whole.Bits = std::max(Whole.Bits, Part.Bits);
      Whole.Lanes = std::max(Whole.Lanes, Part.Lanes);
    }
    if (Ty->isVectorTy())
      Whole.Lanes = repeats(Ty);
    Whole.Bytes = std::max<uint64_t>(SaturatingMultiply(Sum, repeats(Ty)), 1);
    return Known[Ty] = Whole;
  }

private:
  static uint64_t repeats(Type *Ty) {
    if (auto *Vector = dyn_cast<VectorType>(Ty))
      return Vector->getElementCount().getKnownMinValue();
    return Ty->isArrayTy() ? Ty->getArrayNumElements() : 1;
  }

  DenseMap<Type *, Extent> Known;
};

} // namespace

bool isTooLargeForValue(Type *Ty) {
  return TypeMeter().measure(Ty).Bytes > limits::ValueBytes;
}

Error checkModuleNesting(const Module &M) {
  TypeMeter Meter;
  for (StructType *Named : M.getIdentifiedStructTypes())
    if (Meter.measure(Named).Depth > limits::Nesting)
      return createStringError("%" + Named->getName() +
                               " is nested deeper than the limit of " +
                               Twine(limits::Nesting));
  return Error::success();
}

/// The limit that a type of this \p Size is past, or "".
static std::string limitPassedBy(TypeMeter::Extent Size, bool IsInMemory) {
  if (Size.Bits > limits::IntegerBits)
    return formatv("wider than the limit of i{0}", limits::IntegerBits);
  if (Size.Lanes > limits::VectorLanes)
    return formatv("longer than the limit of {0} lanes", limits::VectorLanes);
  if (Size.Bytes > limits::ValueBytes && !IsInMemory)
    return formatv("larger than the limit of {0} KiB",
                   limits::ValueBytes >> 10);
  return {};
}

Error checkModuleLimits(const Module &M) {
  if (Error Failure = checkModuleNesting(M))
    return Failure;
  TypeMeter Meter;
  for (const GlobalObject &Global : M.global_objects()) {
    SmallSetVector<Type *, 16> Types;
    const auto *F = dyn_cast<Function>(&Global);
    if (F) {
      Types.insert(F->getFunctionType()->subtype_begin(),
                   F->getFunctionType()->subtype_end());
      for (const Instruction &I : instructions(F)) {
        Types.insert(I.getType());
        for (const Value *Operand : I.operand_values())
          Types.insert(Operand->getType());
      }
    } else {
      Types.insert(Global.getValueType());
    }
    for (Type *Ty : Types)
      if (std::string Limit = limitPassedBy(Meter.measure(Ty), !F);
          !Limit.empty())
        return createStringError("a value in @" + Global.getName() + " is " +
                                 Limit);
  }
  return Error::success();
}

} // namespace iselfuzz
