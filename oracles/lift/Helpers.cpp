#include "oracles/lift/Helpers.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

using Arguments = ArrayRef<Value *>;

/// Takes a machine mode, such as "di", off the front of \p Name.
static Type *takeMode(StringRef &Name, IRBuilder<> &B) {
  Type *Ty = StringSwitch<Type *>(Name.take_front(2))
                 .Case("si", B.getInt32Ty())
                 .Case("di", B.getInt64Ty())
                 .Case("ti", B.getInt128Ty())
                 .Case("hf", B.getHalfTy())
                 .Case("bf", B.getBFloatTy())
                 .Case("xf", Type::getX86_FP80Ty(B.getContext()))
                 .Case("sf", B.getFloatTy())
                 .Case("df", B.getDoubleTy())
                 .Case("tf", Type::getFP128Ty(B.getContext()))
                 .Default(nullptr);
  Name = Name.substr(2);
  return Ty;
}

/// Such as __udivti3 and __addtf3.
static std::optional<Helper> arithmeticHelper(StringRef Name, IRBuilder<> &B) {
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
    return Helper{Ty, {Ty, Ty}, [Op](BitBuilder &B, Arguments In) {
                    return B.CreateBinOp(Op, In[0], In[1]);
                  }};
  }
  return std::nullopt;
}

/// Such as __fixunsdfti and __extendhfsf2.
static std::optional<Helper> conversionHelper(StringRef Name, IRBuilder<> &B) {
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
    return Helper{To, {From}, [Op, To](BitBuilder &B, Arguments In) {
                    Value *Result = B.CreateCast(Op, In[0], To);
                    return To->isIntegerTy() ? B.CreateFreeze(Result) : Result;
                  }};
  }
  return std::nullopt;
}

/// Such as __lttf2, which returns -1, 0 or 1.
static std::optional<Helper> comparisonHelper(StringRef Name, IRBuilder<> &B,
                                              Type *Int) {
  // MSP430 has one for all predicates. In libgcc, a NaN equals everything.
  bool ServesAll = Name == "__mspabi_cmpf";
  if (ServesAll)
    Name = "__eqsf2";
  for (StringRef Kind : {"eq", "ne", "lt", "le", "gt", "ge", "unord"}) {
    StringRef Rest = Name;
    bool Matches = Rest.consume_front("__") && Rest.consume_front(Kind);
    Type *Ty = Matches ? takeMode(Rest, B) : nullptr;
    if (!Ty || Ty->isIntegerTy() || Rest != "2")
      continue;
    return Helper{
        Int, {Ty, Ty}, [=](BitBuilder &B, Arguments In) {
          auto Test = [&](CmpInst::Predicate Predicate) {
            return B.CreateZExt(B.CreateFCmp(Predicate, In[0], In[1]), Int);
          };
          if (Kind == "unord")
            return Test(CmpInst::FCMP_UNO);
          bool NaNIsLess = Kind.starts_with("g");
          Value *Above = Test(NaNIsLess || ServesAll ? CmpInst::FCMP_OGT
                                                     : CmpInst::FCMP_UGT);
          Value *Below =
              Test(NaNIsLess ? CmpInst::FCMP_ULT : CmpInst::FCMP_OLT);
          return B.CreateSub(Above, Below);
        }};
  }
  return std::nullopt;
}

static Type *intType(const Module &M) {
  return Type::getIntNTy(
      M.getContext(), M.getDataLayout().getPointerSizeInBits() < 32 ? 16 : 32);
}

static Value *splitReal(BitBuilder &B, Arguments In) {
  Value *Both = B.CreateIntrinsic(
      Intrinsic::frexp, {In[0]->getType(), intType(B.module())}, {In[0]});
  B.CreateStore(B.CreateExtractValue(Both, 1), In[1]);
  return B.CreateExtractValue(Both, 0);
}

/// The functions of libm whose results are exact.
static std::optional<Helper> mathHelper(StringRef Name, IRBuilder<> &B,
                                        const Triple &Machine, Type *Int) {
  namespace In = Intrinsic;
  static constexpr struct {
    StringLiteral Stem;
    In::ID ID;
    unsigned Arity;
  } Rows[] = {{"fmod", In::not_intrinsic, 2},
              {"fma", In::fma, 3},
              {"ldexp", In::ldexp, 2},
              {"frexp", In::frexp, 1},
              {"fmin", In::minnum, 2},
              {"fmax", In::maxnum, 2},
              {"sqrt", In::sqrt, 1},
              {"ceil", In::ceil, 1},
              {"floor", In::floor, 1},
              {"trunc", In::trunc, 1},
              {"round", In::round, 1},
              {"roundeven", In::roundeven, 1},
              {"rint", In::rint, 1},
              {"nearbyint", In::nearbyint, 1},
              {"lround", In::lround, 1},
              {"llround", In::llround, 1},
              {"lrint", In::lrint, 1},
              {"llrint", In::llrint, 1},
              {"fminimum_num", In::minimumnum, 2},
              {"fmaximum_num", In::maximumnum, 2}};
  Type *Quad = Type::getFP128Ty(B.getContext());
  bool LongIsQuad =
      Machine.isOSLinux() && (Machine.isAArch64() || Machine.isRISCV());
  for (const auto &Row : Rows) {
    if (!Name.starts_with(Row.Stem))
      continue;
    Type *Ty =
        StringSwitch<Type *>(Name.drop_front(Row.Stem.size()))
            .Case("f", B.getFloatTy())
            .Case("", B.getDoubleTy())
            .Case("l", LongIsQuad        ? Quad
                       : Machine.isX86() ? Type::getX86_FP80Ty(B.getContext())
                                         : nullptr)
            .Case("f128", Quad)
            .Default(nullptr);
    if (!Ty)
      continue;
    SmallVector<Type *, 3> Parameters(Row.Arity, Ty);
    if (is_contained({In::lround, In::llround, In::lrint, In::llrint},
                     Row.ID)) {
      Type *Long = B.getIntNTy(
          Machine.isArch64Bit() || Name.starts_with("ll") ? 64 : 32);
      return Helper{
          Long,
          {Ty},
          [Long, ID = Row.ID](BitBuilder &B, Arguments Given) -> Value * {
            return B.CreateIntrinsic(Long, ID, Given);
          }};
    }
    if (Row.ID == In::frexp)
      return Helper{Ty, {Ty, B.getPtrTy()}, splitReal};
    if (Row.ID == In::ldexp)
      Parameters[1] = Int;
    return Helper{
        Ty, Parameters, [ID = Row.ID](BitBuilder &B, Arguments Given) {
          return ID ? B.intrinsic(ID, Given) : B.CreateFRem(Given[0], Given[1]);
        }};
  }
  return std::nullopt;
}

static std::optional<Helper> memoryHelper(StringRef Name, IRBuilder<> &B,
                                          const DataLayout &Layout) {
  Type *Pointer = B.getPtrTy();
  Type *Size = B.getIntPtrTy(Layout);
  if (Name == "memcpy" || Name == "memmove")
    return Helper{
        Pointer, {Pointer, Pointer, Size}, [](BitBuilder &B, Arguments In) {
          B.CreateMemMove(In[0], Align(1), In[1], Align(1), In[2]);
          return In[0];
        }};
  if (Name == "memset")
    return Helper{Pointer,
                  {Pointer, B.getInt8Ty(), Size},
                  [](BitBuilder &B, Arguments In) {
                    B.CreateMemSet(In[0], In[1], In[2], Align(1));
                    return In[0];
                  }};
  return std::nullopt;
}

/// Such as __ashlti3.
static std::optional<Helper> shiftHelper(StringRef Name, IRBuilder<> &B,
                                         Type *Int) {
  using I = Instruction;
  for (auto [Prefix, Op] : {std::pair("__ashl", I::Shl),
                            {"__lshr", I::LShr},
                            {"__ashr", I::AShr}}) {
    StringRef Rest = Name;
    Type *Ty = Rest.consume_front(Prefix) ? takeMode(Rest, B) : nullptr;
    if (Ty && Ty->isIntegerTy() && Rest == "3")
      return Helper{Ty, {Ty, Int}, [Op](BitBuilder &B, Arguments In) {
                      return B.CreateFreeze(B.CreateBinOp(
                          Op, In[0], B.zeroExtend(In[1], In[0]->getType())));
                    }};
  }
  return std::nullopt;
}

std::optional<Helper> findHelper(StringRef Name, const Module &M) {
  IRBuilder<> B(M.getContext());
  for (auto *Find : {arithmeticHelper, conversionHelper})
    if (std::optional<Helper> Found = Find(Name, B))
      return Found;
  for (auto *Find : {comparisonHelper, shiftHelper})
    if (std::optional<Helper> Found = Find(Name, B, intType(M)))
      return Found;
  if (std::optional<Helper> Found = memoryHelper(Name, B, M.getDataLayout()))
    return Found;
  return mathHelper(Name, B, Triple(M.getTargetTriple()), intType(M));
}

} // namespace iselfuzz
