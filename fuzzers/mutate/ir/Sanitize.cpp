#include "fuzzers/mutate/ir/Sanitize.h"

#include "oracles/interp/Surroundings.h"
#include "support/compat/IR.h"
#include "target/edit/IREdits.h"
#include "target/ir/IRLimits.h"
#include "target/ir/IRText.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <functional>

namespace iselfuzz {

/// Whether \p Given promises nothing, or nothing that the reference lets pass.
/// A list of those to keep stays right when LLVM gains an attribute.
static bool isUnderstood(Attribute Given) {
  using A = Attribute;
  static constexpr A::AttrKind Kinds[] = {
      // How values travel.
      A::SExt, A::ZExt, A::InReg, A::ByVal, A::StructRet, A::ElementType,
      // Promises that the reference checks.
      A::Alignment, A::NoUndef, A::NonNull, A::Range, A::NoFPClass, A::NoAlias,
      // Wishes.
      A::OptimizeForSize, A::MinSize, A::OptimizeNone, A::NoInline, A::NoUnwind,
      A::NoRedZone, A::NoImplicitFloat, A::StrictFP, A::VScaleRange};
  static constexpr StringLiteral Keys[] = {"frame-pointer", "no-jump-tables",
                                           "min-legal-vector-width",
                                           "prefer-vector-width", "tune-cpu"};
  return Given.isStringAttribute() ? is_contained(Keys, Given.getKindAsString())
                                   : is_contained(Kinds, Given.getKindAsEnum());
}

/// For a function and for a call alike.
template <typename Holder> static void keepUnderstood(Holder &Decorated) {
  eraseAttributesIf(Decorated, std::not_fn(isUnderstood));
  if (Decorated.getCallingConv() != CallingConv::Fast)
    Decorated.setCallingConv(CallingConv::C);
}

static bool isOfAnotherTarget(const Function &Callee) {
  StringRef Own = Triple::getArchTypePrefix(
      Triple(Callee.getParent()->getTargetTriple()).getArch());
  return Callee.isTargetIntrinsic() &&
         !Callee.getName().starts_with(("llvm." + Own + ".").str());
}

static Error sanitize(Instruction &I, const TargetSemantics &Semantics) {
  I.dropUnknownNonDebugMetadata(
      {LLVMContext::MD_range, LLVMContext::MD_noundef, LLVMContext::MD_nonnull,
       LLVMContext::MD_invariant_load, LLVMContext::MD_nontemporal,
       LLVMContext::MD_prof, LLVMContext::MD_unpredictable});
  for (const Value *Operand : I.operand_values())
    if (Type *Ty = Operand->getType(); Ty->isPtrOrPtrVectorTy())
      if (unsigned Space = Ty->getPointerAddressSpace();
          Space != 0 && !Semantics.addressSpace(Space))
        return createStringError("the target's profile has no address space " +
                                 Twine(Space));
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return Error::success();
  if (Call->isInlineAsm() && !isKnownAssembly(*Call))
    return createStringError("it has inline assembly");
  if (const Function *Callee = Call->getCalledFunction();
      Callee && isOfAnotherTarget(*Callee))
    return createStringError(Callee->getName() + " is of another target");
  keepUnderstood(*Call);
  // The caller's signature is about to change.
  if (Call->isMustTailCall())
    cast<CallInst>(Call)->setTailCall();
  return Error::success();
}

Error sanitize(Function &Entry, const TargetSpec &Target) {
  Module &M = *Entry.getParent();
  if (!M.getModuleInlineAsm().empty())
    return createStringError("it has inline assembly");
  if (GlobalValue *Namesake = M.getNamedValue("f"); Namesake != &Entry) {
    if (Namesake)
      Namesake->setName("f.other");
    Entry.setName("f");
  }
  Entry.setLinkage(GlobalValue::ExternalLinkage);
  Entry.setComdat(nullptr);
  M.setSourceFileName("");
  // A name that the context has seen before would grow a suffix each time.
  for (StructType *Named : M.getIdentifiedStructTypes())
    Named->setName("");
  while (!M.named_metadata_empty())
    M.eraseNamedMetadata(&*M.named_metadata_begin());
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    keepUnderstood(F);
    F.clearMetadata();
    // Code starts with these bytes.
    F.setPrologueData(nullptr);
    for (Instruction &I : instructions(F))
      if (Error Failure = sanitize(I, Target.Semantics))
        return Failure;
  }
  return Error::success();
}

/// "f" if there is one, or else the first function that no other calls.
static Function *findEntry(Module &M) {
  if (Function *F = M.getFunction("f");
      F && !F->isDeclaration() && F->use_empty())
    return F;
  auto Defined = definedFunctions(M);
  auto Root = find_if(Defined, [](Function &F) { return F.use_empty(); });
  if (Root != Defined.end())
    return &*Root;
  if (Defined.empty())
    return nullptr;
  ValueToValueMapTy Copies;
  return CloneFunction(&*Defined.begin(), Copies);
}

Expected<std::unique_ptr<Module>>
parseSanitized(StringRef Text, LLVMContext &Context, const TargetSpec &Target) {
  if (Error Failure = checkTextLimits(Text, "case"))
    return Failure;
  std::unique_ptr<Module> M;
  if (Error Failure = parseIR(Text, "", Context, &Target).moveInto(M))
    return Failure;
  if (Error Failure = checkModuleLimits(*M))
    return Failure;
  if (verifyModule(*M))
    return createStringError("invalid IR");
  Function *Entry = findEntry(*M);
  if (!Entry)
    return createStringError("it defines no function");
  if (Error Failure = sanitize(*Entry, Target))
    return Failure;
  return M;
}

} // namespace iselfuzz
