// Constants and globals. Constant expressions are computed like instructions:
// LLVM's folder is part of what is under test.

#include "oracles/interp/Machine.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz::interp {

constexpr unsigned MaxConstantDepth = 64;

RefValue Machine::valueOf(const Value &Operand) {
  if (const auto *C = dyn_cast<Constant>(&Operand)) {
    RefValue Result = evaluate(*C);
    obeyFloatMode(Result);
    return Result;
  }
  const RefValue &Known = Top->Values.find(&Operand)->second;
  Run.spend(Known.Lanes.size());
  return Known;
}

RefValue Machine::filled(Type *Ty, Lane (*Make)(unsigned)) {
  RefValue Result{Ty, {}};
  for (Type *LaneTy : laneTypes(Ty))
    Result.Lanes.push_back(Make(laneWidth(LaneTy, Layout)));
  return Result;
}

static RefValue splat(Type *Ty, const APInt &Bits) {
  RefValue Result{Ty, {}};
  Result.Lanes.assign(laneCount(Ty), Lane::exactly(Bits));
  return Result;
}

static APInt elementBits(const ConstantDataSequential &Data, uint64_t Index) {
  return Data.getElementType()->isIntegerTy()
             ? Data.getElementAsAPInt(Index)
             : Data.getElementAsAPFloat(Index).bitcastToAPInt();
}

RefValue Machine::evaluate(const Constant &C) {
  Type *Ty = typeOf(C);
  SaveAndRestore Deeper(ConstantDepth, ConstantDepth + 1);
  if (ConstantDepth > MaxConstantDepth)
    Run.unsupported("a deeply nested constant");
  if (!admitType(Ty))
    return {};
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return splat(Ty, Integer->getValue());
  if (const auto *Number = dyn_cast<ConstantFP>(&C))
    return splat(Ty, Number->getValue().bitcastToAPInt());
  if (isa<UndefValue>(C))
    return filled(Ty, isa<PoisonValue>(C) ? Lane::poison : Lane::unspecified);
  if (isa<ConstantAggregateZero, ConstantPointerNull, ConstantTargetNone>(C))
    return filled(
        Ty, [](unsigned Width) { return Lane::exactly(APInt(Width, 0)); });
  if (const auto *Alias = dyn_cast<GlobalAlias>(&C))
    return evaluate(*Alias->getAliasee());
  if (const auto *Global = dyn_cast<GlobalValue>(&C))
    return {Ty, {addressOf(*Global)}};
  if (const auto *Label = dyn_cast<BlockAddress>(&C)) {
    auto [Known, IsNew] = BlockAddresses.try_emplace(Label->getBasicBlock());
    if (IsNew)
      Known->second =
          Mem.allocate({.Where = MemoryObject::InImage, .MayBeMerged = true},
                       laneWidth(Ty, Layout));
    return {Ty, {Known->second}};
  }

  RefValue Result{Ty, {}};
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    for (uint64_t Index : seq(Data->getNumElements()))
      Result.Lanes.push_back(Lane::exactly(elementBits(*Data, Index)));
    return Result;
  }
  if (!isa<ConstantAggregate, ConstantExpr>(C)) {
    Run.unsupported("a kind of constant");
    return {};
  }
  SmallVector<RefValue, 2> Parts;
  for (const Use &Part : C.operands())
    Parts.push_back(evaluate(*cast<Constant>(Part.get())));
  if (isa<ConstantExpr>(C) && !Run.stopped())
    return compute(cast<Operator>(C), Parts);
  for (const RefValue &Part : Parts)
    Result.Lanes.append(Part.Lanes);
  return Result;
}

/// Whether neither the module nor the input tells what \p Global is.
static bool isUpToTheLinker(const GlobalValue &Global) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Global))
    return Variable->hasAvailableExternallyLinkage() ||
           (Variable->hasInitializer() && Variable->isExternallyInitialized());
  return isa<GlobalIFunc>(Global) || Global.hasExternalWeakLinkage();
}

Lane Machine::addressOf(const GlobalValue &Global) {
  if (auto Known = Addresses.find(&Global); Known != Addresses.end())
    return Known->second;
  unsigned Width = laneWidth(Global.getType(), Layout);
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  if (isUpToTheLinker(Global))
    Run.unsupported("the linkage of @" + Global.getName());
  if (Global.isAbsoluteSymbolRef())
    Run.unsupported("the absolute symbol @" + Global.getName());
  if (Variable && Variable->isDeclaration() && Variable->isThreadLocal()) {
    if (const GlobalVariable *StandIn =
            Options.Outside && Options.Outside->StandIns
                ? Options.Outside->StandIns->getNamedGlobal(Global.getName())
                : nullptr)
      return addressOf(*StandIn);
    Run.unsupported("the thread-local declaration @" + Global.getName());
  }
  if (Variable && Variable->isDeclaration())
    return Addresses[&Global] = Mem.findDeclared(*Variable);

  MemoryObject Fresh{.Where = MemoryObject::InImage,
                     .MayBeMerged = Global.hasAtLeastLocalUnnamedAddr(),
                     .Code = dyn_cast<Function>(&Global)};
  if (Variable) {
    Fresh.Size = Layout.getTypeAllocSize(Variable->getValueType());
    Fresh.Alignment = Variable->getPointerAlignment(Layout);
    Fresh.IsConstant = Variable->isConstant();
    Fresh.IsInaccessible = Global.getParent() != &M &&
                           !Global.isThreadLocal() &&
                           Global.getName() != Surroundings::HeapName &&
                           Global.getName() != libc::ErrnoName;
    Fresh.StartsZero = Variable->getInitializer()->isNullValue();
    if (!Fresh.StartsZero)
      Uninitialized.push_back(Variable);
  }
  return Addresses[&Global] = Mem.allocate(std::move(Fresh), Width);
}

/// Takes aggregates apart, since they may be larger than a value can be.
void Machine::initialize(uint32_t Object, uint64_t Offset,
                         const Constant &Initial) {
  Type *Ty = Initial.getType();
  SaveAndRestore Deeper(ConstantDepth, ConstantDepth + 1);
  if (ConstantDepth > MaxConstantDepth)
    Run.unsupported("a deeply nested constant");
  if (!Run.spend(1) || isa<UndefValue>(Initial) ||
      (Ty->isPPC_FP128Ty() && Layout.isBigEndian()))
    return;

  if (isa<ConstantAggregateZero>(Initial)) {
    uint64_t Size = Layout.getTypeStoreSize(Ty);
    for (uint64_t Index = 0; Index < Size && !Run.stopped(); ++Index)
      Mem.initialize(Object, Offset + Index, Cell::initial(0));
  } else if (const auto *Data = dyn_cast<ConstantDataArray>(&Initial)) {
    Type *Element = Data->getElementType();
    uint64_t Stride = Layout.getTypeAllocSize(Element);
    for (uint64_t Index : seq(Data->getNumElements()))
      Mem.initialize(Object, Offset + Index * Stride,
                     encode(splat(Element, elementBits(*Data, Index)), Layout));
  } else if (isa<ConstantArray, ConstantStruct>(Initial)) {
    auto *Struct = dyn_cast<StructType>(Ty);
    for (auto [Index, Part] : enumerate(Initial.operands())) {
      uint64_t At =
          Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                 : Layout.getTypeAllocSize(Part->getType()) * Index;
      initialize(Object, Offset + At, *cast<Constant>(Part.get()));
    }
  } else if (RefValue Value = evaluate(Initial); !Run.stopped()) {
    Mem.initialize(Object, Offset, encode(Value, Layout));
  }
}

void Machine::initializeGlobals() {
  while (!Uninitialized.empty()) {
    const GlobalVariable *Global = Uninitialized.pop_back_val();
    initialize(addressOf(*Global).Origin.Object, 0, *Global->getInitializer());
  }
}

void Machine::collectGlobals(const Module &From, RefOutcome &Outcome) {
  for (const GlobalVariable &Global : From.globals()) {
    if (Global.isDeclarationForLinker() || Global.isConstant() ||
        Global.hasLocalLinkage() || Global.hasAppendingLinkage() ||
        !Global.hasName())
      continue;
    uint64_t Size = Layout.getTypeAllocSize(Global.getValueType());
    // Had the function used a global this large, the run would have stopped.
    if (Size > Memory::MaxObjectSize)
      continue;
    uint32_t Object = addressOf(Global).Origin.Object;
    initializeGlobals();
    if (!Run.reserve(2 * Size))
      return;
    Outcome.Globals.emplace_back(Global.getName(), Mem.finalBytes(Object));
  }
}

} // namespace iselfuzz::interp
