#include "oracles/execution/StandIns.h"

#include "oracles/execution/GlueBuilder.h"
#include "oracles/execution/HostedLibrary.h"
#include "oracles/inputs/InputMemory.h"
#include "oracles/interp/Hosted.h"
#include "oracles/interp/Surroundings.h"
#include "support/Random.h"
#include "support/compat/IR.h"
#include "support/compat/Libcalls.h"
#include "target/exec/Wire.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace iselfuzz {

/// The record is a ring of entries, each of which starts with its callee's
/// number.
static constexpr uint64_t Entries = 8, EntryHead = 16, MaxEntry = 4096;
/// Results are taken from so many rows of a table, and pointers lead to chunks.
static constexpr uint64_t Rows = 8, RowSize = 64, Chunks = 16, ChunkSize = 512;

bool recordsSameCallees(ArrayRef<uint8_t> Wanted, ArrayRef<uint8_t> Actual) {
  // The first call of the first callee has a head of zeros, as no call has.
  if (all_of(Actual, std::logical_not()))
    return false;
  for (uint64_t Entry = 0; Entry < Entries; ++Entry) {
    uint64_t At = Entry * (Wanted.size() / Entries);
    if (Wanted.drop_front(At).take_front(EntryHead) !=
        Actual.drop_front(At).take_front(EntryHead))
      return false;
  }
  return true;
}

/// Whether the backend may call \p F of its own accord, or knows what it does.
static bool meansSomething(const Function &F) {
  StringRef Name = F.getName();
  Triple Target(F.getParent()->getTargetTriple());
  if (isKnownLibraryFunction(Name) || Name.ends_with("_chk") ||
      Name == "bzero" || Name == "_Unwind_Resume")
    return true;
  if (Name.starts_with("__") || Name.starts_with("fe"))
    return isLibcallName(Name, Target) && !Name.contains("personality");
  LibFunc Known;
  return any_of(F.getFunctionType()->subtypes(),
                std::mem_fn(&Type::isFloatingPointTy)) &&
         (isLibcallName(Name, Target) ||
          TargetLibraryInfoImpl(Target).getLibFunc(Name, Known));
}

static bool needsStandIn(const Function &F) {
  return F.isDeclaration() && !F.isIntrinsic() && F.hasName() &&
         !F.use_empty() && !meansSomething(F) &&
         all_of(F.getFunctionType()->subtypes(),
                [](Type *Ty) { return Ty->isVoidTy() || isInputType(Ty); });
}

static SmallVector<const CallBase *> callsOf(const Function &F) {
  SmallVector<const CallBase *> Calls;
  for (const User *Each : F.users())
    if (const auto *Call = dyn_cast<CallBase>(Each);
        Call && Call->getCalledFunction() == &F)
      Calls.push_back(Call);
  return Calls;
}

/// A function that calls \p F, since it is the caller's attributes that decide
/// how long vectors travel. \p F itself if none is known.
static const Function &callerOf(const Function &F) {
  SmallVector<const CallBase *> Calls = callsOf(F);
  return *(Calls.empty() ? &F : Calls.front()->getFunction());
}

static bool holdsVector(Type *Ty) {
  return Ty->isVectorTy() || any_of(Ty->subtypes(), holdsVector);
}

static bool isCalledInOneWay(const Function &F) {
  const Function &Model = callerOf(F);
  return !holdsVector(F.getFunctionType()) ||
         all_of(callsOf(F), [&](const CallBase *Call) {
           return all_of(std::array{"min-legal-vector-width",
                                    "prefer-vector-width", "target-cpu",
                                    "target-features"},
                         [&](StringRef Key) {
                           return Call->getFunction()->getFnAttribute(Key) ==
                                  Model.getFnAttribute(Key);
                         });
         });
}

/// Whether its calls must all be made, and in order.
static bool hasEffects(const Function &F) {
  auto Writes = [](MemoryEffects Effects) {
    return isModAndRefSet(Effects.getModRef(IRMemLocation::InaccessibleMem));
  };
  return Writes(F.getMemoryEffects()) &&
         all_of(callsOf(F), [&](const CallBase *Call) {
           return Writes(Call->getMemoryEffects());
         });
}

/// LLVM may drop a call of these though it has effects.
static bool managesMemory(const Function &F) {
  StringRef Name = F.getName();
  return F.hasFnAttribute(Attribute::AllocKind) || Name.ends_with("alloc") ||
         Name.ends_with("dup") || Name == "free" || Name.starts_with("_Zn") ||
         Name.starts_with("_Zd");
}

/// The types of the variadic arguments, as far as all calls agree on them.
static SmallVector<Type *> extraTypes(const Function &F) {
  std::optional<SmallVector<Type *>> Shared;
  for (const CallBase *Call : callsOf(F)) {
    SmallVector<Type *> Own;
    for (const Use &Extra : drop_begin(Call->args(), F.arg_size())) {
      size_t At = Own.size();
      if (!canTakeVariadic(*F.getParent(), Extra->getType()) ||
          Call->isByValArgument(Extra.getOperandNo()) ||
          Call->paramHasAttr(Extra.getOperandNo(), Attribute::InReg) ||
          (Shared &&
           (At == Shared->size() || (*Shared)[At] != Extra->getType())))
        break;
      Own.push_back(Extra->getType());
    }
    Shared = Own;
  }
  return Shared && !F.hasAddressTaken() && F.getCallingConv() == CallingConv::C
             ? *Shared
             : SmallVector<Type *>();
}

namespace {
/// What one declaration's stand-in records and returns.
struct Plan {
  explicit Plan(const Function &F)
      : Declared(F), Extras(extraTypes(F)),
        Arguments(to_vector(concat<Type *const>(F.getFunctionType()->params(),
                                                ArrayRef(Extras))),
                  F.getDataLayout(), 1, EntryHead),
        Result(F.getReturnType(), F.getDataLayout(), 1),
        EntrySize(alignTo(Arguments.Size, 16)) {
    for (const Argument &Parameter : F.args())
      EntrySize += Parameter.getPassPointeeByValueCopySize(F.getDataLayout());
  }

  const Function &Declared;
  SmallVector<Type *> Extras;
  Frame Arguments, Result;
  uint64_t EntrySize;
};

class StandInBuilder {
public:
  StandInBuilder(Module &M, ArrayRef<Plan> Plans, bool Clobbers);
  void define(const Plan &Wanted, unsigned Number);

private:
  GlobalVariable *
  zeros(StringRef Name, uint64_t Size,
        GlobalValue::LinkageTypes Linkage = GlobalValue::InternalLinkage);
  /// The counter \p Name before it is raised by one.
  Value *count(GlueBuilder &B, StringRef Name);
  void record(GlueBuilder &B, const Plan &Wanted, Value *Count,
              unsigned Number);
  Value *makePointer(GlueBuilder &B, const Function &Declared);
  Value *makeResult(GlueBuilder &B, const Plan &Wanted, Value *Key);

  Module &M;
  bool Clobbers;
  uint64_t EntrySize = EntryHead;
  GlobalVariable *Table;
};
} // namespace

StandInBuilder::StandInBuilder(Module &M, ArrayRef<Plan> Plans, bool Clobbers)
    : M(M), Clobbers(Clobbers) {
  uint64_t Largest = 0;
  for (const Plan &Each : Plans) {
    Largest = std::max(Largest, Each.Result.Size);
    if (Each.EntrySize <= MaxEntry)
      EntrySize = std::max(EntrySize, alignTo(Each.EntrySize, 16));
  }
  // Zero and one steer branches, and the other rows tell lanes apart.
  std::vector<uint8_t> Bytes(Rows * RowSize + Largest);
  Random Rng(1);
  for (uint8_t &Byte : drop_begin(Bytes, 2 * RowSize))
    Byte = Rng.next();
  for (uint64_t Offset = RowSize; Offset < 2 * RowSize; Offset += 8)
    Bytes[Offset + (M.getDataLayout().isBigEndian() ? 7 : 0)] = 1;
  Constant *Contents = ConstantDataArray::get(M.getContext(), Bytes);
  Table = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                             GlobalValue::InternalLinkage, Contents,
                             "iselfuzz_results");
  Table->setAlignment(Align(16));
}

GlobalVariable *StandInBuilder::zeros(StringRef Name, uint64_t Size,
                                      GlobalValue::LinkageTypes Linkage) {
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Type *Ty = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
  auto *Added = new GlobalVariable(M, Ty, /*isConstant=*/false, Linkage,
                                   Constant::getNullValue(Ty), Name);
  Added->setAlignment(Align(64));
  Added->setDSOLocal(true);
  return Added;
}

Value *StandInBuilder::count(GlueBuilder &B, StringRef Name) {
  Value *Before = B.load(B.getInt32Ty(), zeros(Name, 4), 0);
  B.store(B.CreateAdd(Before, B.getInt32(1)), zeros(Name, 4), 0);
  return Before;
}

static Value *item(GlueBuilder &B, Value *Array, Value *Index, uint64_t Count,
                   uint64_t Size) {
  return B.CreateGEP(ArrayType::get(B.getInt8Ty(), Size), Array,
                     B.CreateAnd(Index, Count - 1));
}

void StandInBuilder::record(GlueBuilder &B, const Plan &Wanted, Value *Count,
                            unsigned Number) {
  Value *Entry = item(
      B,
      zeros(CallRecordName, Entries * EntrySize, GlobalValue::ExternalLinkage),
      Count, Entries, EntrySize);
  B.store(B.getInt32(Number), Entry, 0);
  B.store(Count, Entry, 4);
  if (Wanted.EntrySize > MaxEntry)
    return;
  auto Values = to_vector_of<Value *>(make_pointer_range(B.F->args()));
  if (!Wanted.Extras.empty()) {
    AllocaInst *List = B.CreateAlloca(ArrayType::get(B.getPtrTy(), 4));
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vastart, {List});
    for (Type *Ty : Wanted.Extras)
      Values.push_back(B.CreateVAArg(List, Ty));
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::vaend, {List});
  }
  for (const Slot &Place : Wanted.Arguments.Slots)
    B.storeSlot(Values[Place.Value], Place, Entry,
                B.F->hasParamAttribute(Place.Value, Attribute::SExt));
  uint64_t Offset = alignTo(Wanted.Arguments.Size, 16);
  for (Argument &Parameter : B.F->args())
    if (uint64_t Size =
            Parameter.getPassPointeeByValueCopySize(M.getDataLayout())) {
      B.CreateMemCpy(B.at(Entry, Offset), Align(), &Parameter, Align(), Size);
      Offset += Size;
    }
}

/// The next chunk of the heap. A call that must give a new object, and cannot,
/// is undefined, which makes the search for inputs drop it.
Value *StandInBuilder::makePointer(GlueBuilder &B, const Function &Declared) {
  GlobalVariable *Heap =
      zeros(Surroundings::HeapName, (Chunks + 1) * ChunkSize);
  bool IsNew =
      managesMemory(Declared) || Declared.returnDoesNotAlias() ||
      any_of(callsOf(Declared), std::mem_fn(&CallBase::returnDoesNotAlias));
  if (!hasEffects(Declared) && !IsNew)
    return B.at(Heap, Chunks * ChunkSize);
  Value *Index = count(B, "iselfuzz_chunks");
  if (IsNew) {
    Value *Fits = B.CreateICmpULT(Index, B.getInt32(Chunks)),
          *Size = B.getInt32(1);
    for (Argument &Parameter : B.F->args())
      if (Parameter.getType()->isIntegerTy() &&
          Parameter.getType()->getIntegerBitWidth() >=
              std::min(32U, M.getDataLayout().getPointerSizeInBits())) {
        Size =
            B.CreateMul(Size, B.CreateZExtOrTrunc(&Parameter, B.getInt32Ty()));
        for (Value *Each : {cast<Value>(&Parameter), Size})
          Fits = B.CreateAnd(
              Fits, B.CreateICmpULE(
                        Each, ConstantInt::get(Each->getType(), ChunkSize)));
      }
    B.CreateAssumption(Fits);
  }
  return item(B, Heap, Index, Chunks, ChunkSize);
}

Value *StandInBuilder::makeResult(GlueBuilder &B, const Plan &Wanted,
                                  Value *Key) {
  for (Argument &Parameter : B.F->args()) {
    if (Parameter.hasReturnedAttr())
      return B.CreateBitCast(&Parameter, B.F->getReturnType());
    auto IsUndefined = [&](const CallBase *Call) {
      return isa<UndefValue>(Call->getArgOperand(Parameter.getArgNo()));
    };
    if (Parameter.getType()->isIntegerTy() &&
        none_of(callsOf(Wanted.Declared), IsUndefined))
      Key = B.CreateAdd(Key, B.CreateZExtOrTrunc(&Parameter, Key->getType()));
  }
  Value *Row = item(B, Table, Key, Rows, RowSize),
        *Result = PoisonValue::get(B.F->getReturnType());
  for (const Slot &Place : Wanted.Result.Slots)
    Result =
        B.withPart(Result,
                   Place.Ty == B.getPtrTy() ? makePointer(B, Wanted.Declared)
                                            : B.loadSlot(Place, Row),
                   Place);
  return Result;
}

static constexpr StringLiteral SavesAll = "no_caller_saved_registers";

static bool savesAll(const Function &Declared) {
  return Declared.hasFnAttribute(SavesAll) ||
         any_of(callsOf(Declared),
                [](const CallBase *Call) { return Call->hasFnAttr(SavesAll); });
}

bool needsSavingStandIn(const Module &M) {
  static constexpr CallingConv::ID SaveNoMoreThanC[] = {
      CallingConv::C,           CallingConv::Fast,      CallingConv::Tail,
      CallingConv::Swift,       CallingConv::SwiftTail, CallingConv::GHC,
      CallingConv::PreserveNone};
  return any_of(M, [](const Function &F) {
    return F.isDeclaration() && !F.use_empty() &&
           (savesAll(F) || !is_contained(SaveNoMoreThanC, F.getCallingConv()));
  });
}

void StandInBuilder::define(const Plan &Wanted, unsigned Number) {
  const Function &Declared = Wanted.Declared;
  AttributeList Attributes =
      Declared.getAttributes().removeFnAttributes(M.getContext());
  GlueBuilder B(M, callerOf(Declared), Declared.getName(),
                Declared.getFunctionType(), Attributes);
  B.takeProcessorOf(callerOf(Declared));
  B.F->setCallingConv(Declared.getCallingConv());
  if (savesAll(Declared))
    B.F->addFnAttr(SavesAll);
  Value *Key = B.getInt32(Number + 1);
  if (hasEffects(Declared) && !managesMemory(Declared)) {
    Value *Count = count(B, "iselfuzz_count");
    record(B, Wanted, Count, Number);
    Key = B.CreateAdd(Key, Count);
  }
  if (Clobbers) {
    // Through a pointer, since a direct call could not change from Thumb to
    // ARM.
    FunctionCallee Clobber =
        M.getOrInsertFunction("iselfuzz_clobber", B.getVoidTy());
    Constant *Address =
        M.getOrInsertGlobal("iselfuzz_clobber_address", B.F->getType());
    cast<GlobalVariable>(Address)->setInitializer(
        cast<Constant>(Clobber.getCallee()));
    cast<GlobalVariable>(Address)->setLinkage(GlobalValue::InternalLinkage);
    B.CreateCall(Clobber.getFunctionType(),
                 B.CreateLoad(B.F->getType(), Address, /*isVolatile=*/true));
  }
  if (Declared.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(makeResult(B, Wanted, Key));
}

/// An input cannot say where a thread-local variable is, so it gets a
/// definition, with bytes that tell its lanes apart.
static void defineThreadLocal(const GlobalVariable &Declared, Module &Into) {
  constexpr uint64_t UnknownSize = 256;
  uint64_t Size = declaredSize(Declared);
  std::vector<uint8_t> Bytes(Size ? std::min(Size, wire::Thread.Size)
                                  : UnknownSize);
  Random Rng(Bytes.size());
  for (uint8_t &Byte : Bytes)
    Byte = Rng.next();
  Constant *Contents = ConstantDataArray::get(Into.getContext(), Bytes);
  auto *Defined = new GlobalVariable(
      Into, Contents->getType(), Declared.isConstant(),
      GlobalValue::ExternalLinkage, Contents, Declared.getName(), nullptr,
      GlobalValue::GeneralDynamicTLSModel, Declared.getAddressSpace());
  Defined->setAlignment(std::max(Declared.getAlign().valueOrOne(), Align(64)));
}

std::unique_ptr<Module> buildStandIns(const Module &M, bool Clobbers) {
  // Without its library, the calls of a hosted module are inconclusive.
  std::unique_ptr<Module> StandIns =
      isHosted(M) ? expectedToOptional(buildHostedLibrary(M)).value_or(nullptr)
                  : moduleLike(M);
  if (!StandIns)
    return nullptr;
  for (const GlobalVariable &Global : M.globals())
    if (Global.isDeclaration() && Global.isThreadLocal() && Global.hasName() &&
        !Global.use_empty())
      defineThreadLocal(Global, *StandIns);
  std::vector<Plan> Plans;
  for (const Function &F : M)
    if (needsStandIn(F) && isCalledInOneWay(F) &&
        !StandIns->getFunction(F.getName()))
      Plans.emplace_back(F);
  if (Plans.empty())
    return StandIns->global_empty() && StandIns->empty() ? nullptr
                                                         : std::move(StandIns);
  StandInBuilder Builder(*StandIns, Plans, Clobbers);
  for (auto [Index, Each] : enumerate(Plans))
    Builder.define(Each, Index + 1);
  return StandIns;
}

} // namespace iselfuzz
