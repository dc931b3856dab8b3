#include "support/compat/JITLink.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

using namespace jitlink;

/// The symbol that a stub or a GOT entry leads to.
static Symbol &targetOf(Symbol &Entry) {
  return Entry.getBlock().edges().begin()->getTarget();
}

/// Makes calls direct, as a static linker would. JITLink's stubs clobber t3,
/// which carries an argument under fastcc.
static Error bypassStubs(LinkGraph &Graph) {
  Section *Stubs = Graph.findSectionByName("$__STUBS");
  if (!Stubs)
    return Error::success();
  for (Block *B : Graph.blocks())
    for (Edge &E : B->edges())
      if (E.getTarget().isDefined() &&
          &E.getTarget().getBlock().getSection() == Stubs)
        E.setTarget(targetOf(targetOf(E.getTarget())));
  return Error::success();
}

/// LLVM 16 passes a half to __extendhfsf2 as an integer, and later
/// versions as a float. Only the former declares version 2.0 of the base ISA.
static void adaptToOldHalfConvention(LinkGraph &Graph) {
  Section *Attributes = Graph.findSectionByName(".riscv.attributes");
  if (!Attributes || none_of(Attributes->blocks(), [](Block *B) {
        StringRef Text(B->getContent().data(), B->getSize());
        return Text.contains("rv32i2p0") || Text.contains("rv64i2p0");
      }))
    return;
  for (Symbol *Callee : Graph.external_symbols())
    if (textOf(Callee->getName()) == "__extendhfsf2")
      Callee->setName(linkName(Graph, "__gnu_h2f_ieee"));
}

static LinkCorrections::GraphOrError
readObject(WritableMemoryBuffer &Object,
           const LinkCorrections::NamePool &Names) {
  auto Graph = readLinkGraph(Object, Names);
  if (Graph)
    adaptToOldHalfConvention(**Graph);
  return Graph;
}

static void addPasses(PassConfiguration &Passes) {
  Passes.PostPrunePasses.emplace_back(bypassStubs);
}

static bool knowsABI(StringRef ABI, const Triple &Machine) {
  return Regex(Machine.isArch64Bit() ? "^lp64[fde]?$" : "^ilp32[fde]?$")
      .match(ABI);
}

/// The result's vector or tuple, or else null.
static Type *vectorResult(const CallBase &Call) {
  Type *Ty = Call.getType();
  Ty = Ty->isStructTy() ? Ty->getStructElementType(0) : Ty;
  return Ty->isVectorTy() || Ty->isTargetExtTy() ? Ty : nullptr;
}

static bool hasPassThrough(const CallBase &Call) {
  // Multiply-adds and unmasked operations on masks compute with it.
  static constexpr StringRef Accumulating[] = {"macc", "madd", "msac", "msub",
                                               "dot"};
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  return Call.arg_size() > 1 &&
         none_of(Accumulating,
                 [&](StringRef Stem) { return Name.contains(Stem); }) &&
         (Name.ends_with(".mask") || !Call.getType()->isIntOrIntVectorTy(1)) &&
         Call.getArgOperand(0)->getType() == vectorResult(Call);
}

/// The operands of a vector intrinsic end in a mask if its name says so, then
/// perhaps a rounding mode, the vector length, perhaps a policy, and for a
/// tuple the logarithm of its lanes' width.
static unsigned lengthIndex(const CallBase &Call) {
  unsigned Index = Call.arg_size() - 1;
  while (Index && Call.paramHasAttr(Index, Attribute::ImmArg))
    --Index;
  return Index;
}

static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // It stores whole bytes, with bits that are past the type or the length.
  if (Name == "llvm.riscv.vsm")
    return Operands[2][0].getLimitedValue(Operands[0].size()) % 8 == 0;
  Type *Result = vectorResult(Call);
  // The others leave lanes open by rules of their own.
  if (!Result || !Name.starts_with("llvm.riscv.v"))
    return !Result;
  unsigned LengthAt = lengthIndex(Call);
  if (!Call.getArgOperand(LengthAt)->getType()->isIntegerTy())
    return false;

  // The lanes of a tuple are bytes.
  size_t Fields = 1, LanesPerElement = 1;
  if (auto *Tuple = dyn_cast<TargetExtType>(Result)) {
    Fields = Tuple->getIntParameter(0);
    LanesPerElement =
        std::max(1U << Operands.back()[0].getLimitedValue(6), 8U) / 8;
  }
  bool HasPolicy = LengthAt + 1 + Result->isTargetExtTy() < Call.arg_size();
  uint64_t Policy = HasPolicy ? Operands[LengthAt + 1][0].getLimitedValue() : 0;
  // With no operand to take it from, the tail is what a register held.
  bool TailIsOpen = (Policy & 1) || Result->isIntOrIntVectorTy(1) ||
                    Call.getArgOperand(0)->getType() != Result;
  ArrayRef<APInt> Mask;
  for (auto [Operand, Lanes] : zip(Call.args(), Operands))
    if ((Policy & 2) && Name.ends_with(".mask") &&
        Operand->getType()->isIntOrIntVectorTy(1))
      Mask = Lanes;
  size_t Count = Open.size() - Call.getType()->isStructTy();
  for (size_t Index = 0; Index < Count; ++Index) {
    size_t Element = Index % (Count / Fields) / LanesPerElement;
    if (Operands[LengthAt][0].ule(Element)
            ? TailIsOpen
            : Element < Mask.size() && Mask[Element].isZero())
      Open[Index].setAllBits();
  }
  return true;
}

static unsigned tupleFields(StringRef Name) {
  StringRef Rest = Name.split("seg").second;
  return Rest.empty() || !isDigit(Rest[0]) ? 0 : Rest[0] - '0';
}

/// Selection goes by one vector's type, and takes the others on trust.
static bool hasMatchingTypes(const CallBase &Call, StringRef Name,
                             VectorType &Main) {
  Type *Word = Call.getDataLayout().getIntPtrType(Call.getContext());
  auto IsOfOtherLength = [&](Type *Ty) {
    auto *Vector = dyn_cast<VectorType>(Ty);
    return Vector && Vector->getElementCount() != Main.getElementCount();
  };
  if (!Name.contains("red") &&
      any_of(Call.getFunctionType()->subtypes(), IsOfOtherLength))
    return false;
  if (Name.ends_with(".vlm") || Name.ends_with(".vsm"))
    if (none_of(Call.getFunctionType()->subtypes(),
                [](Type *Ty) { return Ty->isIntOrIntVectorTy(1); }))
      return false;
  if (Name.ends_with(".x.s") || Name.ends_with(".f.s"))
    return true;
  unsigned LengthAt = lengthIndex(Call), LaneWidth = 0;
  ArrayRef<Type *> Operands =
      Call.getFunctionType()->params().take_front(LengthAt);
  Type *Mask = nullptr;
  bool FollowsPointer = false;
  for (Type *Ty : Operands) {
    if (isa<VectorType>(Ty)) {
      Mask = Ty;
      if (!Ty->isIntOrIntVectorTy(1))
        LaneWidth = Ty->getScalarSizeInBits() >> Name.contains(".w");
    }
    if (FollowsPointer && Ty->isFPOrFPVectorTy())
      return false;
    FollowsPointer |= Ty->isPointerTy();
  }
  // A scalar is a lane, unless it is a stride, an offset or a shift amount.
  static const Regex TakesWord("sll|sr[la]|clip|ro[lr]|slide(up|down)|gather");
  unsigned ScalarWidth = FollowsPointer || TakesWord.match(Name)
                             ? Word->getIntegerBitWidth()
                             : LaneWidth;
  return Call.getArgOperand(LengthAt)->getType() == Word &&
         (!Name.ends_with(".mask") || (Mask && Mask->isIntOrIntVectorTy(1))) &&
         all_of(Call.args(), [&](const Use &Operand) {
           return Operand.getOperandNo() >= LengthAt ||
                  isa<Constant>(Operand) ||
                  !Operand->getType()->isIntegerTy() ||
                  Operand->getType()->isIntegerTy(ScalarWidth);
         });
}

static bool complete(CallBase &Call, VectorType *Main) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  if (Name.contains(".tuple."))
    return false;
  if (!Main || Name.contains("vsetvl"))
    return true;
  auto Set = [&](unsigned Index, uint64_t Value) {
    Call.setArgOperand(
        Index, ConstantInt::get(Call.getArgOperand(Index)->getType(), Value));
  };
  if (tupleFields(Name))
    Set(Call.arg_size() - 1, Log2_32(Main->getScalarSizeInBits()));
  // The usual rounding mode of floats is the dynamic one.
  constexpr uint64_t Dynamic = 7;
  if (unsigned LengthAt = lengthIndex(Call); LengthAt && Name.contains(".vf"))
    if (auto *Mode = dyn_cast<ConstantInt>(Call.getArgOperand(LengthAt - 1));
        Mode && Mode->isZero())
      Set(LengthAt - 1, Dynamic);
  return hasMatchingTypes(Call, Name, *Main);
}

extern constexpr Architecture RISCVArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isRISCV(); },
    .KnowsABI = knowsABI,
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      return {CallingConv::RISCV_VectorCall};
    },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=medium"};
    },
    // frflags, in a form that needs no feature.
    .Exceptions =
        [](const Triple &) {
          return ExceptionFlags{".insn i 0x73, 2, $0, x0, 1", {4, 3, 2, 1, 0}};
        },
    .Vectors = {.Feature = "zve32x",
                .OptionStem = "riscv-v-vector-bits-",
                .Longest = 1024,
                .QemuProperty = "vlen",
                .BitsPerVScale = 64,
                .LengthFeature = "zvl{0}b",
                .ShareOfMIR = 0.4},
    .Assembly = {.PureInstruction =
                     "^((add|s[lr]l|sra)i?w?|(sub|mul|neg)w?|(and|x?or)i?|slti?"
                     "u?|mv|not)"
                     "[[:blank:]]+[$]0(, *([$][0-9]|-?[0-9]+))+$",
                 .Example = "sub $0, $1, $2"},
    .Intrinsics = {.HasPassThrough = hasPassThrough,
                   .FindOpenBits = findOpenBits,
                   .ScalablePrefix = "llvm.riscv.v",
                   .ShareWithoutScalable = 0.01,
                   .MaxImmediate = 3,
                   .TupleFields = tupleFields,
                   .Complete = complete},
    .Linking = {.Read = readObject, .AddPasses = addPasses}};

} // namespace iselfuzz
