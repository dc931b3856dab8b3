// Calls, and the attributes and metadata that constrain a value.

#include "oracles/interp/Machine.h"
#include "support/compat/IR.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz::interp {

/// What both attributes and metadata can say of a value.
struct Machine::Constraints {
  // A value that breaks one of these is poison.
  SmallVector<ConstantRange, 1> Ranges;
  FPClassTest Excluded = fcNone;
  bool NonNull = false;
  uint64_t Alignment = 1;
  // To break one of these is undefined behaviour.
  bool NoUndef = false;
  uint64_t Dereferenceable = 0, DereferenceableOrNull = 0;
};

static Lane keepWithin(ArrayRef<ConstantRange> Ranges, Lane Value,
                       RunState &Run) {
  auto Unsigned = ConstantRange::getNonEmpty(Value.umin(), Value.umax() + 1);
  auto Signed = ConstantRange::getNonEmpty(Value.smin(), Value.smax() + 1);
  for (const ConstantRange &Range : Ranges)
    if (Range.contains(Unsigned) || Range.contains(Signed))
      return Value;
  return Value.isExact() ? Lane::poison(Value.width())
                         : Run.perhapsPoison(Value.width());
}

void Machine::constrainPointer(const Constraints &Rules, Lane &Pointer,
                               unsigned Space) {
  unsigned Width = Pointer.width();
  auto IsNull = [&] {
    return Mem.compare(
        {.Code = Instruction::ICmp, .Width = 1, .Predicate = CmpInst::ICMP_EQ},
        Pointer, Lane::exactly(APInt(Width, 0)), Space);
  };
  if (Rules.NonNull)
    Pointer = selectLane(IsNull(), Lane::poison(Width), Pointer, Run);
  if (Pointer.Poison)
    return;
  unsigned LowBits = std::min(Log2_64(Rules.Alignment), Width);
  if (Pointer.umax().countr_zero() < LowBits) {
    Pointer = Pointer.Origin || Pointer.isExact() ? Lane::poison(Width)
                                                  : Run.perhapsPoison(Width);
    return;
  }
  uint64_t Size = Rules.Dereferenceable;
  if (Rules.DereferenceableOrNull > Size && !Pointer.umax().isZero())
    Size = Rules.DereferenceableOrNull;
  if (Size && (Pointer.Origin || Run.requireExact(Pointer, "address")) &&
      !Mem.isInBounds(Mem.resolve(Pointer), Size))
    Run.undefined("a dereferenceable pointer is out of bounds");
}

void Machine::constrain(const Constraints &Rules, RefValue &Value) {
  if (Run.stopped())
    return;
  bool NoUndef =
      Rules.NoUndef || Rules.Dereferenceable || Rules.DereferenceableOrNull;
  for (auto [Each, Ty] : zip_equal(Value.Lanes, laneTypes(Value.Ty))) {
    if (Ty->isFloatingPointTy())
      Each = excludeClasses(Each, Ty->getFltSemantics(), Rules.Excluded, Run);
    else if (Ty->isPointerTy())
      constrainPointer(Rules, Each, Ty->getPointerAddressSpace());
    else if (!Rules.Ranges.empty() && !Each.Poison)
      Each = keepWithin(Rules.Ranges, Each, Run);
    // Addresses and NaNs have bits that we do not know, but that are not undef.
    if (NoUndef && !Each.Origin && !Each.IsNaN)
      Run.requireExact(Each, "a noundef value");
  }
}

void Machine::applyAttributes(AttributeSet Attributes, RefValue &Value) {
  if (!Attributes.hasAttributes())
    return;
  Constraints Rules;
  if (Attributes.hasAttribute(Attribute::Range))
    Rules.Ranges = {Attributes.getAttribute(Attribute::Range).getRange()};
  Rules.Excluded = Attributes.getNoFPClass();
  Rules.NonNull = Attributes.hasAttribute(Attribute::NonNull);
  Rules.Alignment = Attributes.getAlignment().valueOrOne().value();
  Rules.NoUndef = Attributes.hasAttribute(Attribute::NoUndef);
  Rules.Dereferenceable = Attributes.getDereferenceableBytes();
  Rules.DereferenceableOrNull = Attributes.getDereferenceableOrNullBytes();
  constrain(Rules, Value);
}

void Machine::applyMetadata(const Instruction &I, RefValue &Value) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return;
  auto Operand = [](const MDNode *Node, unsigned Index) {
    return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getValue();
  };
  auto NumberOr = [&](const MDNode *Node, uint64_t Default) {
    return Node ? Operand(Node, 0).getZExtValue() : Default;
  };
  Constraints Rules;
  if (const MDNode *Range = I.getMetadata(LLVMContext::MD_range))
    for (unsigned Index = 0; Index < Range->getNumOperands(); Index += 2)
      Rules.Ranges.emplace_back(Operand(Range, Index),
                                Operand(Range, Index + 1));
  Rules.Excluded = static_cast<FPClassTest>(
      NumberOr(I.getMetadata("nofpclass"), fcNone) & fcAllFlags);
  Rules.NonNull = I.hasMetadata(LLVMContext::MD_nonnull);
  Rules.Alignment = NumberOr(I.getMetadata(LLVMContext::MD_align), 1);
  Rules.NoUndef = I.hasMetadata(LLVMContext::MD_noundef);
  Rules.Dereferenceable =
      NumberOr(I.getMetadata(LLVMContext::MD_dereferenceable), 0);
  Rules.DereferenceableOrNull =
      NumberOr(I.getMetadata(LLVMContext::MD_dereferenceable_or_null), 0);
  constrain(Rules, Value);
}

static FastMathFlags flagsOfFunction(const Function &F) {
  auto Has = [&](StringRef Name) {
    return F.getFnAttribute(Name).getValueAsString() == "true";
  };
  FastMathFlags Flags;
  bool Unsafe = Has("unsafe-fp-math");
  Flags.setNoNaNs(Has("no-nans-fp-math"));
  Flags.setNoInfs(Has("no-infs-fp-math"));
  Flags.setNoSignedZeros(Unsafe || Has("no-signed-zeros-fp-math"));
  Flags.setApproxFunc(Unsafe || Has("approx-func-fp-math") ||
                      Has("less-precise-fpmad"));
  return Flags;
}

static bool hasDenormalMode(const Function &F) {
  // LLVM 23 no longer reads these, but an older llc does.
  auto IsSet = [&](StringRef Key) {
    return parseDenormalFPAttribute(F.getFnAttribute(Key).getValueAsString()) !=
           DenormalMode::getIEEE();
  };
  return IsSet("denormal-fp-math") || IsSet("denormal-fp-math-f32") ||
         F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE() ||
         F.getDenormalMode(APFloat::IEEEdouble()) != DenormalMode::getIEEE();
}

/// Applies the parameter's attributes, and makes the copy that byval asks for.
void Machine::passArgument(const Argument &Parameter, RefValue &Arg) {
  AttributeSet Attributes = attributesOf(Parameter);
  for (Attribute::AttrKind Kind :
       {Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError})
    if (Attributes.hasAttribute(Kind))
      Run.unsupported(Attribute::getNameFromAttrKind(Kind));
  if (Arg.Ty->isPtrOrPtrVectorTy())
    for (Lane &Pointer : Arg.Lanes)
      Pointer = Mem.resolve(Pointer);
  applyAttributes(Attributes, Arg);

  Type *Copied = Attributes.getByValType();
  Type *Pointee = Copied ? Copied : Attributes.getStructRetType();
  if (Pointee && Pointee->isScalableTy())
    Run.unsupported("byval or sret of a scalable type");
  if (!Pointee || Run.stopped())
    return;
  uint64_t Size = Layout.getTypeAllocSize(Pointee);
  Constraints Rules;
  Rules.Dereferenceable = Size;
  Rules.Alignment = Attributes.getAlignment()
                        .value_or(Layout.getABITypeAlign(Pointee))
                        .value();
  constrain(Rules, Arg);
  if (!Copied)
    return;
  Cells Bytes = Mem.read(Size, Arg.Lanes[0], spaceOf(Arg), nullptr);
  Arg.Lanes[0] = allocateOnStack(Size, Align(Rules.Alignment), Arg.Ty);
  Mem.initialize(Arg.Lanes[0].Origin.Object, 0, Bytes);
}

static bool isSameValue(const RefValue &A, const RefValue &B) {
  return equal(A.Lanes, B.Lanes, [](const Lane &X, const Lane &Y) {
    if (X.isExact() && Y.isExact())
      return APInt::isSameValue(X.Bits, Y.Bits);
    return X.Origin && X.Origin.Object == Y.Origin.Object &&
           X.Origin.Offset == Y.Origin.Offset;
  });
}

void passThroughX87(RefValue &Result) {
  for (auto [Each, Ty] : zip(Result.Lanes, laneTypes(Result.Ty))) {
    if (!(Ty->isFloatTy() || Ty->isDoubleTy()) || Each.Poison ||
        !(possibleClasses(Each, Ty->getFltSemantics()) & fcSNan))
      continue;
    unsigned QuietBit = Ty->getFPMantissaWidth() - 2;
    Each.Bits.setBit(QuietBit);
    Each.Unspecified.setBit(QuietBit);
  }
}

RefValue Machine::invoke(const Function &Callee, const CallBase *Site,
                         MutableArrayRef<RefValue> Args) {
  const unsigned MaxCallDepth = IsHosted ? 512 : 128;
  if (Callee.isDeclarationForLinker())
    Run.unsupported("call of @" + Callee.getName());
  else if (Callee.hasFnAttribute(Attribute::Naked))
    Run.unsupported("naked function @" + Callee.getName());
  else if (CallDepth == MaxCallDepth)
    Run.inconclusive("call depth limit");
  if (Run.stopped())
    return {};

  Frame Own;
  Own.Floats = {flagsOfFunction(Callee),
                Semantics.FlushesDenormals || hasDenormalMode(Callee)};
  Own.FirstObject = Mem.nextObject();
  // No va_arg takes a copy, or what inreg may put elsewhere in its register.
  for (size_t Index : seq(Callee.arg_size(), Args.size()))
    if (Site->isByValArgument(Index) ||
        Site->paramHasAttr(Index, Attribute::InReg))
      Args[Index].Ty = nullptr;
  Own.Extra = Args.drop_front(Callee.arg_size());
  Args = Args.take_front(Callee.arg_size());
  Promises::Frames Stack{Top ? Top->FirstObject : 0, Own.FirstObject};
  SaveAndRestore Called(Top, &Own);
  SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  for (auto [Parameter, Arg] : zip_equal(Callee.args(), Args))
    passArgument(Parameter, Arg);
  Mem.Promised.enterCall(Callee, Site, Args, Stack);
  for (auto [Parameter, Arg] : zip_equal(Callee.args(), Args))
    define(Parameter, Arg);

  RefValue Result = runBody(Callee);
  applyAttributes(Callee.getAttributes().getRetAttrs(), Result);
  if (Callee.doesNotReturn() || (Site && Site->doesNotReturn()))
    Run.undefined("a noreturn function returns");
  for (auto [Index, Arg] : enumerate(Args))
    if ((Callee.hasParamAttribute(Index, Attribute::Returned) ||
         (Site && Site->paramHasAttr(Index, Attribute::Returned))) &&
        !isSameValue(Arg, Result))
      Run.inconclusive("the result may not be the `returned` argument");
  // The LangRef warns that 32-bit x86 returns through the x87.
  if (!Run.stopped() && Triple(M.getTargetTriple()).getArch() == Triple::x86)
    passThroughX87(Result);

  Mem.Promised.leaveCall(Result);
  for (uint32_t Object : Own.StackObjects)
    Mem.setAlive(Object, false);
  StackBytes -= Own.StackBytes;
  Run.release(Own.HeldBytes);
  return Result;
}

/// Whether both sides of a call put the arguments and the result in the same
/// place and form.
static bool agreeOnABI(const CallBase &Site, const Function &Callee) {
  AttributeList Ours = Site.getAttributes(), Theirs = Callee.getAttributes();
  auto Agree = [](AttributeSet A, AttributeSet B) {
    for (Attribute::AttrKind Kind : ABIAttributes)
      if (A.getAttribute(Kind) != B.getAttribute(Kind))
        return false;
    return !A.getByValType() || A.getAlignment() == B.getAlignment();
  };
  return Agree(Ours.getRetAttrs(), Theirs.getRetAttrs()) &&
         all_of(seq<unsigned>(Callee.arg_size()), [&](unsigned Index) {
           return Agree(Ours.getParamAttrs(Index), Theirs.getParamAttrs(Index));
         });
}

/// Whether the !callees of \p Site, if it has any, name \p Callee.
static bool mayCall(const CallBase &Site, const Function &Callee) {
  const MDNode *Listed = Site.getMetadata(LLVMContext::MD_callees);
  return !Listed || any_of(Listed->operands(), [&](const MDOperand &Each) {
    const auto *Named = mdconst::dyn_extract_or_null<Constant>(Each);
    return Named && Named->stripPointerCastsAndAliases() == &Callee;
  });
}

/// Null if the run stops.
const Function *Machine::findCallee(const CallBase &Site) {
  if (Site.hasOperandBundles())
    Run.unsupported("operand bundles");
  if (Run.stopped())
    return nullptr;
  const Function *Callee = Site.getCalledFunction();
  if (!Callee) {
    RefValue Target = valueOf(*Site.getCalledOperand());
    if (!Run.stopped() && Target.Lanes[0].Origin.Offset == 0)
      Callee = Mem.objectOf(Target.Lanes[0]).Code;
  }
  if (!Callee)
    Run.unsupported("call of an address that is no known function's");
  else if (!mayCall(Site, *Callee))
    Run.undefined("@" + Callee->getName() + " is not among a call's !callees");
  else if (Callee->isIntrinsic())
    return Callee;
  else if (Callee->getFunctionType() != Site.getFunctionType() ||
           Callee->getCallingConv() != Site.getCallingConv() ||
           !agreeOnABI(Site, *Callee))
    Run.inconclusive("a call and @" + Callee->getName() + " differ in ABI");
  else if (Callee->isDeclaration() && Options.Outside &&
           Options.Outside->StandIns)
    if (const Function *StandIn =
            Options.Outside->StandIns->getFunction(Callee->getName()))
      return StandIn;
  return Run.stopped() ? nullptr : Callee;
}

/// A call's fast-math flags speak of its arguments as well as its result.
RefValue Machine::callFunction(const CallBase &Site, const Function &Callee,
                               MutableArrayRef<RefValue> Args) {
  bool MayBreakFlags = false;
  if (isa<FPMathOperator>(Site) &&
      (Site.hasNoNaNs() || Site.hasNoInfs() || Site.hasNoSignedZeros()))
    for (RefValue &Arg : Args) {
      applyFlags(cast<Operator>(Site), Arg);
      MayBreakFlags |= any_of(Arg.Lanes, std::mem_fn(&Lane::Poison));
    }
  if (IsHosted)
    if (std::optional<RefValue> Result = callPrimitive(Callee, Args))
      return *Result;
  uint32_t FirstNew = Mem.nextObject();
  RefValue Result = invoke(Callee, &Site, Args);
  if (Run.stopped())
    return {};
  // Only a stand-in can allocate what outlives a call.
  if ((Site.returnDoesNotAlias() || Callee.returnDoesNotAlias()) &&
      Callee.getParent() == &M && !Result.Lanes[0].Poison &&
      !Result.Lanes[0].umax().isZero() &&
      (Mem.objectOf(Result.Lanes[0]).Where != MemoryObject::OnHeap ||
       Result.Lanes[0].Origin.Object < FirstNew))
    Run.inconclusive("a noalias result may be no new object");
  applyFlags(cast<Operator>(Site), Result);
  if (MayBreakFlags)
    for (Lane &Each : Result.Lanes)
      Each = Run.perhapsPoison(Each.width());
  return Result;
}

RefValue Machine::call(const CallBase &Site, Operands Given) {
  if (Site.isInlineAsm())
    return runAssembly(Site, Given);
  const Function *Callee = findCallee(Site);
  if (!Callee)
    return {};
  SmallVector<RefValue, 3> Args(Given);
  // An intrinsic's metadata operands are not among the values.
  RefValue *Arg = Args.begin();
  for (auto [Index, Operand] : enumerate(Site.args()))
    if (!isa<MetadataAsValue>(Operand.get()))
      applyAttributes(Site.getAttributes().getParamAttrs(Index), *Arg++);
  if (Run.stopped())
    return {};

  RefValue Result = Callee->isIntrinsic() ? callIntrinsic(Site, Args)
                    : Callee->isDeclaration() && Site.getCalledFunction() &&
                            isKnownLibraryFunction(Callee->getName())
                        ? callLibrary(Site, Args)
                        : callFunction(Site, *Callee, Args);
  applyAttributes(Site.getAttributes().getRetAttrs(), Result);
  return Result;
}

} // namespace iselfuzz::interp
