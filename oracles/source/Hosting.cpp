#include "oracles/source/Hosting.h"

#include "oracles/execution/HostedLibrary.h"
#include "oracles/interp/Hosted.h"
#include "oracles/interp/Surroundings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace iselfuzz {

static SmallVector<CallBase *> callsIn(Module &M) {
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Calls.push_back(Call);
  return Calls;
}

/// Else they would be inputs.
static void defineLibraryVariables(Module &M) {
  for (GlobalVariable &Global : M.globals()) {
    StringRef Name = Global.getName();
    Type *Ty = Global.getValueType();
    if (!Global.isDeclaration() || !Ty->isSized())
      continue;
    if (Ty->isPointerTy() &&
        is_contained<StringRef>({"stdin", "stdout", "stderr"}, Name))
      // Any numbers that differ will do.
      Global.setInitializer(ConstantExpr::getIntToPtr(
          ConstantInt::get(Type::getInt32Ty(M.getContext()), 16 * Name.back()),
          Ty));
    else if (Name == "__dso_handle" || Name.starts_with("_ZTVN10__cxxabiv1"))
      Global.setInitializer(Constant::getNullValue(Ty));
  }
}

static void callConstructors(Function &Main) {
  const GlobalVariable *List =
      Main.getParent()->getNamedGlobal("llvm.global_ctors");
  if (!List || !List->hasInitializer())
    return;
  std::multimap<uint64_t, Function *> ByPriority;
  for (const Use &Entry : List->getInitializer()->operands())
    if (const auto *Fields = dyn_cast<ConstantStruct>(Entry))
      if (auto *Constructor = dyn_cast<Function>(Fields->getOperand(1));
          Constructor && Constructor->arg_empty())
        ByPriority.emplace(
            cast<ConstantInt>(Fields->getOperand(0))->getZExtValue(),
            Constructor);
  IRBuilder<> B(&*Main.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Function *Constructor : make_second_range(ByPriority)) {
    B.CreateCall(Constructor)->setCallingConv(Constructor->getCallingConv());
    Main.removeFnAttr(Attribute::Memory);
  }
}

/// The reference knows sin and strcmp only where a call names them.
static void wrapAddressTaken(Module &M) {
  for (Function *Known : to_vector(make_pointer_range(M))) {
    if (!Known->isDeclaration() || !isKnownLibraryFunction(Known->getName()) ||
        !Known->hasAddressTaken())
      continue;
    Function *Wrapper =
        Function::Create(Known->getFunctionType(), GlobalValue::InternalLinkage,
                         WrapperPrefix + Known->getName(), M);
    Wrapper->setAttributes(Known->getAttributes());
    Known->replaceUsesWithIf(Wrapper, [](const Use &Each) {
      const auto *Call = dyn_cast<CallBase>(Each.getUser());
      return !Call || !Call->isCallee(&Each);
    });
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Wrapper));
    CallInst *Call = B.CreateCall(
        Known, to_vector_of<Value *>(make_pointer_range(Wrapper->args())));
    Call->setAttributes(
        Known->getAttributes().removeFnAttributes(M.getContext()));
    if (Call->getType()->isVoidTy())
      B.CreateRetVoid();
    else
      B.CreateRet(Call);
  }
}

/// Whether the result of \p Call is known only if it is the library's own. Of
/// an expanded memcmp that holds for all but the sign.
static bool needsLibrarysResult(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Callee->isTargetIntrinsic())
    return false;
  if (Callee->getName() != "strcmp" && Callee->getName() != "memcmp")
    return isLoneCall(Call);
  return !all_of(Call.users(), [](const User *Each) {
    return isa<ICmpInst>(Each) &&
           PatternMatch::match(Each->getOperand(1), PatternMatch::m_Zero());
  });
}

void host(Module &M) {
  markHosted(M);
  dropDeadOnReturn(M);
  defineLibraryVariables(M);
  wrapAddressTaken(M);
  if (Function *Main = M.getFunction("main"); Main && !Main->isDeclaration())
    callConstructors(*Main);
  for (CallBase *Call : callsIn(M))
    if (needsLibrarysResult(*Call))
      Call->addFnAttr(Attribute::NoBuiltin);
}

/// A function for the processor of \p Call, with one call of the intrinsic
/// \p Name on the type of its lanes.
static TestCase probeFor(const CallBase &Call, StringRef Name) {
  Type *Ty = Call.getType()->getScalarType();
  std::string TypeName, Processor;
  raw_string_ostream(TypeName) << *Ty;
  for (StringRef Key : {"target-cpu", "target-features"})
    Processor += Call.getFunction()->getFnAttribute(Key).getAsString() + " ";
  StringRef Suffix = Call.getCalledOperand()->getName().rsplit('.').second;
  Suffix.consume_front("nx");
  if (Suffix.consume_front("v"))
    Suffix = Suffix.drop_while(isDigit);
  return {CaseKind::IR, formatv("declare {0} @llvm.{1}.{2}({0}, {0}, {0})\n"
                                "define void @f(ptr %p) {3}{{\n"
                                "  %a = load volatile {0}, ptr %p\n"
                                "  %b = load volatile {0}, ptr %p\n"
                                "  %c = load volatile {0}, ptr %p\n"
                                "  %r = call {0} @llvm.{1}.{2}({0} %a, {0} %b, "
                                "{0} %c)\n"
                                "  store {0} %r, ptr %p\n"
                                "  ret void\n}\n",
                                TypeName, Name, Suffix, Processor)};
}

Error settleContraction(Module &M, const TargetSpec &Target,
                        Compiler &Compile) {
  StringMap<bool> Fuses;
  for (CallBase *Call : callsIn(M)) {
    if (Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    TestCase Open = probeFor(*Call, "fmuladd");
    auto [Known, IsNew] = Fuses.try_emplace(Open.Text);
    if (IsNew) {
      auto Both = Compile.compileEach({Open, probeFor(*Call, "fma")},
                                      {Target, 2, Selector::DAG});
      if (!Both)
        return Both.takeError();
      Known->second = Both->front().Output == Both->back().Output;
    }
    IRBuilder<> B(Call);
    B.setFastMathFlags(Call->getFastMathFlags());
    SmallVector<Value *, 3> Args(Call->args());
    Value *Settled =
        Known->second ? B.CreateIntrinsic(Call->getType(), Intrinsic::fma, Args)
                      : B.CreateFAdd(B.CreateFMul(Args[0], Args[1]), Args[2]);
    Call->replaceAllUsesWith(Settled);
    Call->eraseFromParent();
  }
  return Error::success();
}

bool standInForCallbacks(Module &M) {
  bool Changed = false;
  for (CallBase *Call : callsIn(M)) {
    Type *Pointer = Call->getCalledOperand()->getType();
    if (!Call->isIndirectCall() || Pointer->getPointerAddressSpace() != 0)
      continue;
    Function *StandIn =
        Function::Create(Call->getFunctionType(), GlobalValue::ExternalLinkage,
                         "iselfuzz_callback", M);
    StandIn->setCallingConv(Call->getCallingConv());
    StandIn->setAttributes(
        Call->getAttributes().removeFnAttributes(M.getContext()));
    Call->setCalledOperand(IRBuilder<>(Call).CreateCall(
        M.getOrInsertFunction("iselfuzz_callee", Pointer, Pointer, Pointer),
        {Call->getCalledOperand(), StandIn}));
    Changed = true;
  }
  return Changed;
}

} // namespace iselfuzz
