#include "target/profile/Vocabulary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Intrinsics.h"

#include <set>

namespace iselfuzz::vocabulary {

//===-- Types ---------------------------------------------------------------//

static constexpr StringLiteral TypeWords[] = {
    "integers",    "odd-integers",   "floats",          "half",      "bfloat",
    "float",       "double",         "fp128",           "ptr",       "vectors",
    "odd-vectors", "packed-vectors", "pointer-vectors", "aggregates"};

/// A float's name alone, and as the lane of a vector.
static constexpr struct {
  StringLiteral Name, AsLane;
  Type::TypeID Id;
} Floats[] = {{"half", "f16", Type::HalfTyID},
              {"bfloat", "bf16", Type::BFloatTyID},
              {"float", "f32", Type::FloatTyID},
              {"double", "f64", Type::DoubleTyID},
              {"fp128", "f128", Type::FP128TyID}};

Names ofInteger(unsigned Width) {
  Names Words{"i" + utostr(Width), "integers"};
  if (Width != 1 && (Width < 8 || !isPowerOf2_32(Width)))
    Words.emplace_back("odd-integers");
  return Words;
}

Names ofFloat(unsigned Width) {
  for (const auto &Float : Floats)
    if (Float.AsLane == "f" + utostr(Width))
      return {Float.Name.str(), "floats"};
  return {};
}

Names ofScalar(Type *Ty) {
  if (Ty->isIntegerTy())
    return ofInteger(Ty->getIntegerBitWidth());
  if (Ty->isPointerTy())
    return {"ptr"};
  if (Ty->isAggregateType())
    return {"aggregates"};
  for (const auto &Float : Floats)
    if (Ty->getTypeID() == Float.Id)
      return {Float.Name.str(), "floats"};
  return Ty->isFloatingPointTy() ? Names{"floats"} : Names{};
}

Names ofVector(const Names &Lane, unsigned Lanes) {
  StringRef LaneName = Lane.front();
  for (const auto &Float : Floats)
    if (LaneName == Float.Name)
      LaneName = Float.AsLane;
  Names Words{("v" + Twine(Lanes) + LaneName).str(), "vectors"};
  if (Lanes == 1 || !isPowerOf2_32(Lanes))
    Words.emplace_back("odd-vectors");
  if (is_contained(Lane, "odd-integers"))
    Words.emplace_back("packed-vectors");
  if (LaneName == "ptr")
    Words.emplace_back("pointer-vectors");
  return Words;
}

/// Takes a number in [1, 1024] from the front of \p Text, or gives 0.
static unsigned takeCount(StringRef &Text) {
  constexpr unsigned Max = 1024;
  unsigned Count = 0;
  bool Failed = Text.starts_with("0") || Text.consumeInteger(10, Count);
  return Failed || Count > Max ? 0 : Count;
}

Type *typeNamed(StringRef Word, LLVMContext &Context) {
  bool IsVector = Word.consume_front("v");
  unsigned Lanes = IsVector ? takeCount(Word) : 1;
  Type *Lane = nullptr;
  for (const auto &Float : Floats)
    if (Word == (IsVector ? Float.AsLane : Float.Name))
      Lane = Type::getPrimitiveType(Context, Float.Id);
  if (Word.consume_front("i"))
    if (unsigned Width = takeCount(Word); Width && Word.empty())
      Lane = IntegerType::get(Context, Width);
  if (!Lane || !Lanes)
    return nullptr;
  return IsVector ? FixedVectorType::get(Lane, Lanes) : Lane;
}

bool namesType(StringRef Word) {
  static thread_local LLVMContext Context;
  return is_contained(TypeWords, Word) || typeNamed(Word, Context);
}

//===-- Operations ----------------------------------------------------------//

static constexpr StringLiteral OperationWords[] = {
    "atomics", "branches",   "calls",          "division",
    "globals", "intrinsics", "dynamic-alloca", "combiner-opcodes"};

static const std::set<StringRef> &irOperations() {
  static const std::set<StringRef> All = [] {
    std::set<StringRef> Known;
    for (unsigned Opcode = Instruction::TermOpsBegin;
         Opcode < Instruction::OtherOpsEnd; ++Opcode)
      Known.insert(Instruction::getOpcodeName(Opcode));
    for (Intrinsic::ID Id = 1; Id < Intrinsic::num_intrinsics; ++Id)
      Known.insert(Intrinsic::getBaseName(Id));
    return Known;
  }();
  return All;
}

/// Target-independent opcodes, of which the generic ones start with "G_".
static constexpr StringLiteral MachineOpcodes[] = {
#undef HANDLE_TARGET_OPCODE
#undef HANDLE_TARGET_OPCODE_MARKER
#define HANDLE_TARGET_OPCODE(Name) #Name,
#include "llvm/Support/TargetOpcodes.def"
};

/// The IR that is translated to the generic \p Opcode, or "".
static std::string irNameOf(StringRef Opcode) {
  static const StringMap<StringRef> Irregular = {
      {"ADDRSPACE_CAST", "addrspacecast"},
      {"ATOMIC_CMPXCHG", "cmpxchg"},
      {"ATOMIC_CMPXCHG_WITH_SUCCESS", "cmpxchg"},
      {"BRCOND", "br"},
      {"BRJT", "switch"},
      {"CONSTANT_POOL", "globals"},
      {"CTLZ_ZERO_UNDEF", "llvm.ctlz"},
      {"CTTZ_ZERO_UNDEF", "llvm.cttz"},
      {"DYN_STACKALLOC", "dynamic-alloca"},
      {"EXTRACT_SUBVECTOR", "llvm.vector.extract"},
      {"EXTRACT_VECTOR_ELT", "extractelement"},
      {"FRAME_INDEX", "alloca"},
      {"GLOBAL_VALUE", "globals"},
      {"INSERT_SUBVECTOR", "llvm.vector.insert"},
      {"INSERT_VECTOR_ELT", "insertelement"},
      {"JUMP_TABLE", "switch"},
      {"PTR_ADD", "getelementptr"},
      {"SHUFFLE_VECTOR", "shufflevector"}};
  Opcode.consume_front("G_");
  if (StringRef Name = Irregular.lookup(Opcode); !Name.empty())
    return Name.str();
  if (Opcode.starts_with("ATOMICRMW"))
    return "atomicrmw";
  bool IsIntrinsic = Opcode.consume_front("INTRINSIC_");
  std::string Dotted = Opcode.lower();
  std::ranges::replace(Dotted, '_', '.');
  StringRef Name = Dotted;
  if (!IsIntrinsic && irOperations().contains(Name))
    return Dotted;

  SmallVector<std::string> Guesses{Dotted};
  if (Name.starts_with("f")) // G_FSQRT
    Guesses.push_back(Name.drop_front().str());
  if (Name.ends_with("o")) // G_UADDO
    Guesses.push_back(Name.drop_back().str() + ".with.overflow");
  if (Name.consume_front("vecreduce.")) {
    Name.consume_front("seq.");
    Guesses.push_back("vector.reduce." + Name.str());
  }
  std::string Suffix = Name.consume_back("sat") ? ".sat" : "";
  if (Name.consume_back("fix"))
    Suffix.insert(0, ".fix");
  Guesses.push_back(Name.str() + Suffix);
  for (const std::string &Guess : Guesses)
    if (irOperations().contains("llvm." + Guess))
      return "llvm." + Guess;
  return {};
}

Names ofOperation(StringRef Name) {
  Names Words{Name.str()};
  std::string InIR = Name.starts_with("G_") ? irNameOf(Name) : Name.str();
  if (!InIR.empty() && InIR != Name)
    Words.push_back(InIR);
  auto Group = [&](const char *Word, ArrayRef<StringRef> Members) {
    if (is_contained(Members, InIR) || is_contained(Members, Name))
      Words.emplace_back(Word);
  };
  Group("atomics", {"atomicrmw", "cmpxchg", "fence"});
  Group("branches", {"br", "switch", "phi"});
  Group("calls", {"call"});
  Group("combiner-opcodes",
        {"G_UAVGFLOOR", "G_UAVGCEIL", "G_SAVGFLOOR", "G_SAVGCEIL",
         "G_TRUNC_SSAT_S", "G_TRUNC_SSAT_U", "G_TRUNC_USAT_U", "G_SBFX",
         "G_UBFX", "G_INDEXED_LOAD", "G_INDEXED_SEXTLOAD", "G_INDEXED_ZEXTLOAD",
         "G_INDEXED_STORE", "G_BZERO"});
  Group("division",
        {"sdiv", "udiv", "srem", "urem", "llvm.sdiv.fix", "llvm.udiv.fix",
         "llvm.sdiv.fix.sat", "llvm.udiv.fix.sat", "G_SDIVREM", "G_UDIVREM"});
  if (StringRef(InIR).starts_with("llvm."))
    Words.emplace_back("intrinsics");
  return Words;
}

bool namesOperation(StringRef Word) {
  if (Word.starts_with("G_"))
    return is_contained(MachineOpcodes, Word);
  return is_contained(OperationWords, Word) || irOperations().contains(Word);
}

bool isFloatOpcode(StringRef Opcode) {
  static constexpr StringLiteral Starts[] = {
      "G_F",           "G_STRICT_",        "G_INTRINSIC_", "G_LROUND",
      "G_LLROUND",     "G_SITOFP",         "G_UITOFP",     "G_IS_FPCLASS",
      "G_VECREDUCE_F", "G_VECREDUCE_SEQ_", "G_ATOMICRMW_F"};
  static constexpr StringLiteral LookAlikes[] = {
      "G_FENCE", "G_FRAME_INDEX", "G_FREEZE", "G_FSHL", "G_FSHR"};
  return any_of(Starts, [&](StringRef S) { return Opcode.starts_with(S); }) &&
         !is_contained(LookAlikes, Opcode);
}

StringRef nearestWord(StringRef Word) {
  StringRef Nearest;
  unsigned Least = Word.size() < 5 ? 2 : 3;
  auto Consider = [&](StringRef Known) {
    StringRef Bare = Known;
    Bare.consume_front("llvm.");
    unsigned Distance = std::min(Word.edit_distance_insensitive(Known),
                                 Word.edit_distance_insensitive(Bare));
    if (Distance < Least) {
      Least = Distance;
      Nearest = Known;
    }
  };
  for_each(TypeWords, Consider);
  for_each(OperationWords, Consider);
  for_each(irOperations(), Consider);
  for (StringRef Opcode : MachineOpcodes)
    if (Opcode.starts_with("G_"))
      Consider(Opcode);
  return Nearest;
}

} // namespace iselfuzz::vocabulary
