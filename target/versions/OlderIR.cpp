#include "target/versions/OlderIR.h"

#include "target/ir/IRText.h"
#include "target/profile/Backend.h"
#include "target/versions/OlderIntrinsics.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

/// The version that added \p Part to the data layout of \p Machine, or 0.
static unsigned layoutPartSince(StringRef Part, const Triple &Machine) {
  if (Part == "i128:128" && Machine.isX86())
    return 18;
  if (Part == "i128:128" && (Machine.isPPC() || Machine.isMIPS() ||
                             Machine.isSPARC() || Machine.isWasm()))
    return 20;
  if (Part.starts_with("p27") && Machine.isAArch64())
    return 20;
  if ((Part.starts_with("p7:") || Part.starts_with("p8:")) &&
      Machine.isAMDGPU())
    return 17;
  return Part.starts_with("p9:") && Machine.isAMDGPU() ? 18 : 0;
}

DataLayout dataLayoutFor(unsigned LLVMVersion, const TargetSpec &Spec) {
  DataLayout Current = dataLayoutOf(Spec);
  Triple Machine(Spec.TripleName);
  SmallVector<StringRef> Parts;
  for (StringRef Part : split(Current.getStringRepresentation(), '-'))
    if (layoutPartSince(Part, Machine) <= LLVMVersion)
      Parts.push_back(Part);
  // An llc may be newer than the linked LLVM, too.
  for (StringRef Part : {"i128:128", "p270:32:32", "p271:32:32", "p272:64:64"})
    if (unsigned Since = layoutPartSince(Part, Machine);
        LLVM_VERSION_MAJOR < Since && Since <= LLVMVersion)
      Parts.push_back(Part);
  return DataLayout(join(Parts, "-"));
}

/// The version since which \p I may have flags.
static unsigned flagsSince(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Or:
  case Instruction::ZExt:
    return 18;
  case Instruction::Trunc:
  case Instruction::UIToFP:
    return 19;
  default:
    return isa<FPMathOperator>(I) && I.getType()->isStructTy() ? 20 : 0;
  }
}

/// The version that added \p I, with its name.
static std::pair<unsigned, std::string> instructionSince(const Instruction &I) {
  if (StringRef(I.getOpcodeName()) == "ptrtoaddr")
    return {22, "ptrtoaddr"};
  if (I.isAtomic() && I.getAccessType() && I.getAccessType()->isVectorTy())
    return {isa<AtomicRMWInst>(I) ? 19 : 22,
            formatv("atomic {0} of a vector", I.getOpcodeName())};
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    StringRef Name = AtomicRMWInst::getOperationName(Update->getOperation());
    if (Name == "usub_cond" || Name == "usub_sat")
      return {20, "atomicrmw " + Name.str()};
    if (Name == "fmaximum" || Name == "fminimum")
      return {21, "atomicrmw " + Name.str()};
    if (Name == "fmaximumnum" || Name == "fminimumnum")
      return {23, "atomicrmw " + Name.str()};
  }
  return {};
}

static Error downgrade(Instruction &I, unsigned Version) {
  if (auto [Since, Name] = instructionSince(I); Version < Since)
    return lacks(Version, Name);
  if (Version < flagsSince(I)) {
    I.dropPoisonGeneratingFlags();
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
  }
  if (Version < 17 && I.getType()->isVectorTy())
    I.setMetadata(LLVMContext::MD_range, nullptr);
  return Error::success();
}

namespace {

/// Rewrites the syntax that constants have too, since those cannot be edited in
/// place: splats, and the flags of getelementptr.
class SyntaxRewriter {
public:
  SyntaxRewriter(const std::string &Text, unsigned Version,
                 LLVMContext &Context)
      : Text(Text), Version(Version), Lexer(Text, Sources, Ignored, Context) {
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  }

  std::string run() {
    Lexer.Lex();
    while (Lexer.getKind() != lltok::Eof) {
      if (Lexer.getKind() == lltok::less)
        noteVectorType();
      else if (Lexer.getKind() == lltok::kw_splat && Version < 18)
        expandSplat();
      else if (Lexer.getKind() == lltok::kw_getelementptr && Version < 19)
        dropAddressFlags();
      else
        Lexer.Lex();
    }
    return Result + Text.substr(Copied).str();
  }

private:
  size_t position() const { return Lexer.getLoc().getPointer() - Text.data(); }

  void replace(size_t Start, size_t End, const Twine &Replacement) {
    Result += (Text.slice(Copied, Start) + Replacement).str();
    Copied = End;
  }

  void noteVectorType() {
    bool HasVScale = Lexer.Lex() == lltok::kw_vscale;
    if (HasVScale) {
      Lexer.Lex();
      Lexer.Lex();
    }
    if (Lexer.getKind() == lltok::APSInt)
      Lanes = ElementCount::get(Lexer.getAPSIntVal().getZExtValue(), HasVScale);
  }

  /// A splat has the type that was last written out.
  void expandSplat() {
    size_t Start = position(), Close = Text.find(')', Start);
    StringRef Lane = Text.slice(Text.find('(', Start) + 1, Close);
    unsigned Count = Lanes.getKnownMinValue();
    if (Lanes.isScalable())
      replace(Start, Close + 1,
              formatv("shufflevector (<vscale x {0} x {1}> insertelement "
                      "(<vscale x {0} x {1}> poison, {2}, i64 0), "
                      "<vscale x {0} x {1}> poison, "
                      "<vscale x {0} x i32> zeroinitializer)",
                      Count, Lane.split(' ').first, Lane));
    else
      replace(Start, Close + 1,
              "<" + join(SmallVector<StringRef>(Count, Lane), ", ") + ">");
    Lexer.Lex();
  }

  void dropAddressFlags() {
    if (Lexer.Lex() == lltok::kw_inbounds)
      Lexer.Lex();
    size_t Start = position();
    while (is_contained({lltok::kw_nusw, lltok::kw_nuw}, Lexer.getKind()))
      Lexer.Lex();
    if (Lexer.getKind() == lltok::kw_inrange) {
      while (Lexer.Lex() != lltok::rparen)
        ;
      Lexer.Lex();
    }
    replace(Start, position(), "");
  }

  StringRef Text;
  unsigned Version;
  SourceMgr Sources;
  SMDiagnostic Ignored;
  LLLexer Lexer;
  ElementCount Lanes;
  std::string Result;
  /// How much of Text is dealt with in Result.
  size_t Copied = 0;
};

} // namespace

Expected<std::string> printIRFor(unsigned LLVMVersion, const Module &M) {
  std::unique_ptr<Module> Older = CloneModule(M);
  StripDebugInfo(*Older);
  if (Error Failure = downgradeIntrinsics(*Older, LLVMVersion))
    return Failure;
  for (Function &F : *Older)
    for (Instruction &I : instructions(F))
      if (Error Failure = downgrade(I, LLVMVersion))
        return Failure;
  Older->setDataLayout("");
  std::string Text = printIR(*Older);
  return respell(CaseKind::IR,
                 SyntaxRewriter(Text, LLVMVersion, M.getContext()).run(),
                 LLVMVersion);
}

} // namespace iselfuzz
