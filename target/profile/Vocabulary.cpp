#include "target/profile/Vocabulary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Instruction.h"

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

static constexpr std::pair<Family::Set, StringRef> Groups[] = {
    {Family::Atomic, "atomics"},
    {Family::Branch, "branches"},
    {Family::Call, "calls"},
    {Family::Division, "division"},
    {Family::Global, "globals"},
    {Family::DynamicAlloca, "dynamic-alloca"},
    {Family::CombinerOnly, "combiner-opcodes"},
    {Family::Uncommon, "uncommon-intrinsics"}};

StringRef ofFamily(Family::Set Members) {
  return find_if(Groups, [&](auto Group) { return Group.first == Members; })
      ->second;
}

static Names wordsFor(IROpcode Opcode, unsigned Families) {
  Names Words{Opcode.name().str()};
  for (auto [Members, Word] : Groups)
    if (Families & Members)
      Words.emplace_back(Word);
  if (Opcode.IntrinsicID)
    Words.emplace_back("intrinsics");
  return Words;
}

Names ofOperation(IROpcode Opcode) {
  return wordsFor(Opcode, operationOf(Opcode).Families);
}

Names ofOperation(unsigned GenericOpcode) {
  const Operation &Op = operationOf(GenericOpcode);
  Names Words = wordsFor(Op.IR, Op.Families);
  Words.insert(Words.begin(), Op.name().str());
  return Words;
}

/// A profile may also name what is not generated, since a seed may hold it.
static ArrayRef<StringRef> operationWords() {
  static const std::vector<StringRef> All = [] {
    std::vector<StringRef> Known{"intrinsics"};
    append_range(Known, make_second_range(Groups));
    size_t GroupCount = Known.size();
    for (unsigned Opcode = Instruction::TermOpsBegin;
         Opcode < Instruction::OtherOpsEnd; ++Opcode)
      Known.emplace_back(Instruction::getOpcodeName(Opcode));
    for (Intrinsic::ID Id = 1; Id < Intrinsic::num_intrinsics; ++Id)
      Known.push_back(Intrinsic::getBaseName(Id));
    sort(drop_begin(Known, GroupCount));
    append_range(Known,
                 opcodeNames().drop_front(
                     TargetOpcode::PRE_ISEL_GENERIC_OPTIMIZATION_HINT_START));
    return Known;
  }();
  return All;
}

bool namesOperation(StringRef Word) {
  return is_contained(operationWords(), Word);
}

bool namesGroup(StringRef Word) {
  // Of the words for types, those for groups alone are plurals.
  return is_contained(TypeWords, Word)
             ? Word.ends_with("s")
             : Word == "intrinsics" ||
                   is_contained(make_second_range(Groups), Word);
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
  for_each(operationWords(), Consider);
  return Nearest;
}

} // namespace iselfuzz::vocabulary
