#include "support/compat/JITLink.h"
#include "target/arch/Architecture.h"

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
readObject(WritableMemoryBuffer &Object, LinkCorrections::NamePool Names) {
  auto Graph = readLinkGraph(Object, std::move(Names));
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
  static const Regex Accumulates("m(acc|add|sac|sub)|dot");
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  return Call.arg_size() > 1 && !Accumulates.match(Name) &&
         (Name.ends_with(".mask") || !Call.getType()->isIntOrIntVectorTy(1)) &&
         Call.getArgOperand(0)->getType() == vectorResult(Call);
}

/// The operands of a vector intrinsic end in a mask if its name says so, then
/// perhaps a rounding mode, the vector length, perhaps a policy, and for a
/// tuple the logarithm of its lanes' width.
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
  unsigned LengthAt = Call.arg_size() - 1;
  while (LengthAt && Call.paramHasAttr(LengthAt, Attribute::ImmArg))
    --LengthAt;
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
  bool TailIsOpen = (Policy & 1) || Result->isIntOrIntVectorTy(1);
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

extern constexpr Architecture RISCVArchitecture{
    .Matches = &Triple::isRISCV,
    .KnowsABI = knowsABI,
    .Vectors = {.Feature = "zve32x",
                .OptionStem = "riscv-v-vector-bits-",
                .Longest = 1024,
                .QemuProperty = "vlen",
                .BitsPerVScale = 64,
                .LengthFeature = "zvl{0}b"},
    .Intrinsics = {.MarksImmediates = true,
                   .HasPassThrough = hasPassThrough,
                   .FindOpenBits = findOpenBits},
    .Linking = {.Read = readObject, .AddPasses = addPasses}};

} // namespace iselfuzz
