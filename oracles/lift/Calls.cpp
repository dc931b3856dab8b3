// Lifts calls: of the module's functions, and of the legalizer's helpers.

#include "oracles/lift/Boundary.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <functional>

namespace iselfuzz {

namespace {
using Arguments = ArrayRef<Value *>;

/// A runtime helper, and the IR that it stands for.
struct Helper {
  Type *Result;
  SmallVector<Type *, 3> Parameters;
  std::function<Value *(Arguments)> Body;
};
} // namespace

/// Takes a machine mode, such as "di", off the front of \p Name.
static Type *takeMode(StringRef &Name, BitBuilder &B) {
  Type *Ty = StringSwitch<Type *>(Name.take_front(2))
                 .Case("si", B.getInt32Ty())
                 .Case("di", B.getInt64Ty())
                 .Case("ti", B.getInt128Ty())
                 .Case("hf", B.getHalfTy())
                 .Case("sf", B.getFloatTy())
                 .Case("df", B.getDoubleTy())
                 .Case("tf", Type::getFP128Ty(B.getContext()))
                 .Default(nullptr);
  Name = Name.substr(2);
  return Ty;
}

/// Such as __udivti3 and __addtf3.
static std::optional<Helper> arithmeticHelper(StringRef Name, BitBuilder &B) {
  using I = Instruction;
  static constexpr struct {
    StringLiteral Prefix;
    I::BinaryOps OfIntegers, OfReals;
  } Rows[] = {{"__add", I::Add, I::FAdd},  {"__sub", I::Sub, I::FSub},
              {"__mul", I::Mul, I::FMul},  {"__div", I::SDiv, I::FDiv},
              {"__mod", I::SRem, I::FRem}, {"__udiv", I::UDiv, I::FDiv},
              {"__umod", I::URem, I::FRem}};
  for (const auto &Row : Rows) {
    StringRef Rest = Name;
    Type *Ty = Rest.consume_front(Row.Prefix) ? takeMode(Rest, B) : nullptr;
    if (!Ty || Rest != "3")
      continue;
    I::BinaryOps Op = Ty->isIntegerTy() ? Row.OfIntegers : Row.OfReals;
    return Helper{Ty, {Ty, Ty}, [&B, Op](Arguments In) {
                    return B.CreateBinOp(Op, In[0], In[1]);
                  }};
  }
  return std::nullopt;
}

/// Such as __fixunsdfti and __extendhfsf2.
static std::optional<Helper> conversionHelper(StringRef Name, BitBuilder &B) {
  using I = Instruction;
  static constexpr std::pair<StringLiteral, I::CastOps> Rows[] = {
      {"__fix", I::FPToSI},   {"__fixuns", I::FPToUI},
      {"__float", I::SIToFP}, {"__floatun", I::UIToFP},
      {"__extend", I::FPExt}, {"__trunc", I::FPTrunc}};
  for (auto [Prefix, Op] : Rows) {
    StringRef Rest = Name;
    Type *From = Rest.consume_front(Prefix) ? takeMode(Rest, B) : nullptr;
    Type *To = From ? takeMode(Rest, B) : nullptr;
    if (!To || Rest.size() > 1 || !CastInst::castIsValid(Op, From, To))
      continue;
    return Helper{To, {From}, [&B, Op, To](Arguments In) {
                    Value *Result = B.CreateCast(Op, In[0], To);
                    return To->isIntegerTy() ? B.CreateFreeze(Result) : Result;
                  }};
  }
  return std::nullopt;
}

/// Such as __lttf2, which returns -1, 0 or 1.
static std::optional<Helper> comparisonHelper(StringRef Name, BitBuilder &B) {
  for (StringRef Kind : {"eq", "ne", "lt", "le", "gt", "ge", "unord"}) {
    StringRef Rest = Name;
    bool Matches = Rest.consume_front("__") && Rest.consume_front(Kind);
    Type *Ty = Matches ? takeMode(Rest, B) : nullptr;
    if (!Ty || Ty->isIntegerTy() || Rest != "2")
      continue;
    return Helper{B.getInt32Ty(), {Ty, Ty}, [&B, Kind](Arguments In) {
                    auto Test = [&](CmpInst::Predicate Predicate) {
                      return B.CreateZExt(B.CreateFCmp(Predicate, In[0], In[1]),
                                          B.getInt32Ty());
                    };
                    if (Kind == "unord")
                      return Test(CmpInst::FCMP_UNO);
                    bool NaNIsLess = Kind.starts_with("g");
                    Value *Above =
                        Test(NaNIsLess ? CmpInst::FCMP_OGT : CmpInst::FCMP_UGT);
                    Value *Below =
                        Test(NaNIsLess ? CmpInst::FCMP_ULT : CmpInst::FCMP_OLT);
                    return B.CreateSub(Above, Below);
                  }};
  }
  return std::nullopt;
}

/// The functions of libm whose results are exact.
static std::optional<Helper> mathHelper(StringRef Name, Lifter &L) {
  namespace In = Intrinsic;
  static constexpr struct {
    StringLiteral Stem;
    In::ID ID;
    unsigned Arity;
  } Rows[] = {{"fmod", In::not_intrinsic, 2},  {"fma", In::fma, 3},
              {"ldexp", In::ldexp, 2},         {"fmin", In::minnum, 2},
              {"fmax", In::maxnum, 2},         {"sqrt", In::sqrt, 1},
              {"ceil", In::ceil, 1},           {"floor", In::floor, 1},
              {"trunc", In::trunc, 1},         {"round", In::round, 1},
              {"roundeven", In::roundeven, 1}, {"rint", In::rint, 1},
              {"nearbyint", In::nearbyint, 1}};
  BitBuilder &B = L.B;
  const Triple &Machine = L.MF.getTarget().getTargetTriple();
  Type *Quad = Type::getFP128Ty(B.getContext());
  bool LongIsQuad =
      Machine.isOSLinux() && (Machine.isAArch64() || Machine.isRISCV());
  for (const auto &Row : Rows) {
    if (!Name.starts_with(Row.Stem))
      continue;
    Type *Ty = StringSwitch<Type *>(Name.drop_front(Row.Stem.size()))
                   .Case("f", B.getFloatTy())
                   .Case("", B.getDoubleTy())
                   .Case("l", LongIsQuad ? Quad : nullptr)
                   .Case("f128", Quad)
                   .Default(nullptr);
    if (!Ty)
      continue;
    SmallVector<Type *, 3> Parameters(Row.Arity, Ty);
    if (Row.ID == In::ldexp)
      Parameters[1] = B.getInt32Ty();
    return Helper{Ty, Parameters, [&B, ID = Row.ID](Arguments Given) {
                    return ID ? B.intrinsic(ID, Given)
                              : B.CreateFRem(Given[0], Given[1]);
                  }};
  }
  return std::nullopt;
}

static std::optional<Helper> memoryHelper(StringRef Name, BitBuilder &B) {
  Type *Pointer = B.getPtrTy();
  Type *Size = B.getIntPtrTy(B.module().getDataLayout());
  if (Name == "memcpy" || Name == "memmove")
    return Helper{Pointer, {Pointer, Pointer, Size}, [&B](Arguments In) {
                    B.CreateMemMove(In[0], Align(1), In[1], Align(1), In[2]);
                    return In[0];
                  }};
  if (Name == "memset")
    return Helper{Pointer, {Pointer, B.getInt8Ty(), Size}, [&B](Arguments In) {
                    B.CreateMemSet(In[0], In[1], In[2], Align(1));
                    return In[0];
                  }};
  return std::nullopt;
}

static std::optional<Helper> findHelper(StringRef Name, Lifter &L) {
  for (auto *Find :
       {arithmeticHelper, conversionHelper, comparisonHelper, memoryHelper})
    if (std::optional<Helper> Found = Find(Name, L.B))
      return Found;
  return mathHelper(Name, L);
}

static void callAs(const Function &Callee, Lifter &L,
                   function_ref<Value *(Arguments)> Body) {
  if (std::unique_ptr<Convention> Rules = Convention::of(Callee, L.MF))
    Rules->call(L, Body);
  else
    L.fail("a call with an unusual signature");
}

static void callHelper(StringRef Name, Lifter &L) {
  std::optional<Helper> Found = findHelper(Name, L);
  if (!Found) {
    L.fail("a call of " + Name);
    return;
  }
  Function *Declared = Function::Create(
      FunctionType::get(Found->Result, Found->Parameters, false),
      Function::ExternalLinkage, "", L.B.module());
  callAs(*Declared, L, Found->Body);
  Declared->eraseFromParent();
}

void liftCall(Lifter &L) {
  // In a MIR file the IR of a callee is a stub, and says nothing of the call.
  if (L.isSource()) {
    L.fail("a call");
    return;
  }
  for (const MachineOperand &Operand : L.MI->explicit_operands()) {
    if (Operand.isSymbol())
      return callHelper(Operand.getSymbolName(), L);
    if (!Operand.isGlobal())
      continue;
    if (Function *Callee =
            L.B.module().getFunction(Operand.getGlobal()->getName()))
      return callAs(*Callee, L, [&](Arguments In) {
        CallInst *Call = L.B.CreateCall(Callee, In);
        Call->setCallingConv(Callee->getCallingConv());
        return Call;
      });
  }
  L.fail("an indirect call");
}

} // namespace iselfuzz
