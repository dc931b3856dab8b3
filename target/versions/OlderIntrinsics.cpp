#include "target/versions/OlderIntrinsics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

namespace {

/// What a version changed. Names are separated by spaces and lack "llvm.".
struct Change {
  unsigned Version;
  StringLiteral Names;
};

} // namespace

static constexpr Change Added[] = {
    {17, "frexp ldexp experimental.constrained.ldexp vector.reduce.fmaximum "
         "vector.reduce.fminimum vector.interleave2 vector.deinterleave2"},
    {18, "exp10 experimental.cttz.elts"},
    // Some of these are a version or two older. Too late is the safe side.
    {19, "acos asin atan cosh sinh tan tanh scmp ucmp allow.runtime.check "
         "allow.ubsan.check callbr.landingpad readsteadycounter get.fpenv "
         "set.fpenv reset.fpenv get.fpmode set.fpmode reset.fpmode "
         "preserve.static.offset type.checked.load.relative "
         "experimental.constrained.acos experimental.constrained.asin "
         "experimental.constrained.atan experimental.constrained.cosh "
         "experimental.constrained.sinh experimental.constrained.tan "
         "experimental.constrained.tanh experimental.convergence.anchor "
         "experimental.convergence.entry experimental.convergence.loop "
         "experimental.get.vector.length experimental.vector.compress "
         "experimental.vector.histogram.add experimental.vp.reverse "
         "vector.partial.reduce.add vp.cttz.elts vp.is.fpclass vp.llrint "
         "vp.lrint vp.maximum vp.minimum vp.reduce.fmaximum vp.reduce.fminimum "
         "vp.sadd.sat vp.ssub.sat vp.uadd.sat vp.usub.sat"},
    {20, "atan2 experimental.constrained.atan2 fake.use maximumnum minimumnum "
         "sincos experimental.memset.pattern experimental.vector.match "
         "experimental.vector.extract.last.active"},
    {21, "modf sincospi"},
    {22, "alloc.token.id allow.sanitize.address allow.sanitize.hwaddress "
         "allow.sanitize.memory allow.sanitize.thread clmul reloc.none "
         "experimental.vector.histogram.uadd.sat "
         "experimental.vector.histogram.umax "
         "experimental.vector.histogram.umin loop.dependence.raw.mask "
         "loop.dependence.war.mask protected.field.ptr stackaddress "
         "vector.deinterleave3 vector.deinterleave4 vector.deinterleave5 "
         "vector.deinterleave6 vector.deinterleave7 vector.deinterleave8 "
         "vector.interleave3 vector.interleave4 vector.interleave5 "
         "vector.interleave6 vector.interleave7 vector.interleave8 "
         "vector.partial.reduce.fadd vector.splice.left vector.splice.right "
         "vp.load.ff"},
    {23, "cond.loop convert.from.arbitrary.fp convert.to.arbitrary.fp looptrap "
         "masked.sdiv "
         "masked.srem masked.udiv masked.urem pdep pext structured.alloca "
         "structured.gep"},
};

static constexpr Change TookVectors[] = {{18, "lrint llrint ptrmask"},
                                         {20, "lround llround"}};

static constexpr Change TookVariableSizes[] = {
    {19, "memcpy.inline memset.inline"},
    {23, "vector.splice.left vector.splice.right"}};

static constexpr Change LeftExperimental[] = {
    {19,
     "vector.reverse vector.splice vector.interleave2 vector.deinterleave2"},
    {20, "stepvector"},
    {22, "vector.partial.reduce.add"}};

static constexpr Change BecameOverloaded[] = {{18, "stacksave stackrestore"},
                                              {19, "va_start va_copy va_end"},
                                              {21, "thread.pointer"}};

static constexpr Change LostAlignment[] = {
    {22, "masked.load masked.store masked.gather masked.scatter"}};

static constexpr Change LostSize[] = {{22, "lifetime.start lifetime.end"}};

/// Gives each call of \p Callee one more operand, and \p Callee a successor.
static void insertOperand(Function &Callee, unsigned Position, IntegerType *Ty,
                          function_ref<int64_t(const CallBase &)> ValueFor) {
  SmallVector<Type *> Parameters(Callee.getFunctionType()->params());
  Parameters.insert(Parameters.begin() + Position, Ty);
  Function *Older = Function::Create(
      FunctionType::get(Callee.getReturnType(), Parameters, false),
      Callee.getLinkage());
  Callee.getParent()->getFunctionList().insert(Callee.getIterator(), Older);
  Older->takeName(&Callee);
  for (User *Caller : make_early_inc_range(Callee.users())) {
    auto *Call = cast<CallBase>(Caller);
    SmallVector<Value *> Operands(Call->args());
    Operands.insert(Operands.begin() + Position,
                    ConstantInt::getSigned(Ty, ValueFor(*Call)));
    CallInst *Successor = IRBuilder<>(Call).CreateCall(Older, Operands);
    Successor->takeName(Call);
    Call->replaceAllUsesWith(Successor);
    Call->eraseFromParent();
  }
  Callee.eraseFromParent();
}

static bool hasVariableSize(const User *Call) {
  return !isa<ConstantInt>(Call->getOperand(2));
}

static Error downgrade(Function &F, unsigned Version) {
  StringRef BaseName = Intrinsic::getBaseName(F.getIntrinsicID());
  auto IsBefore = [&](ArrayRef<Change> History) {
    return any_of(History, [&](const Change &Step) {
      return Version < Step.Version && Step.Version <= LLVM_VERSION_MAJOR &&
             is_contained(split(Step.Names, ' '), BaseName.split('.').second);
    });
  };
  if (IsBefore(Added))
    return lacks(Version, BaseName);
  if (IsBefore(TookVectors) && F.getReturnType()->isVectorTy())
    return lacks(Version, BaseName + " of a vector");
  if (IsBefore(TookVariableSizes) && any_of(F.users(), hasVariableSize))
    return lacks(Version,
                 BaseName + " of a size or offset that is no constant");

  // Each version's parser supplies its own.
  F.setAttributes({});
  if (IsBefore(LeftExperimental)) {
    F.setName("llvm.experimental." + F.getName().split('.').second.str());
  } else if (IsBefore(BecameOverloaded)) {
    if (!F.getName().ends_with(".p0"))
      return lacks(Version, F.getName());
    F.setName(BaseName);
  } else if (IsBefore(LostAlignment)) {
    unsigned Address = F.getReturnType()->isVoidTy() ? 1 : 0;
    insertOperand(F, Address + 1, Type::getInt32Ty(F.getContext()),
                  [&](const CallBase &Call) {
                    return Call.getParamAlign(Address).valueOrOne().value();
                  });
  } else if (IsBefore(LostSize)) {
    constexpr int64_t WholeObject = -1;
    insertOperand(F, 0, Type::getInt64Ty(F.getContext()),
                  [](const CallBase &) { return WholeObject; });
  }
  return Error::success();
}

Error downgradeIntrinsics(Module &M, unsigned LLVMVersion) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getIntrinsicID() == Intrinsic::not_intrinsic)
      continue;
    if (F.use_empty())
      F.eraseFromParent();
    else if (Error Failure = downgrade(F, LLVMVersion))
      return Failure;
  }
  return Error::success();
}

} // namespace iselfuzz
