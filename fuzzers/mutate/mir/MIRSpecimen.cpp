#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "fuzzers/mir/Rules.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

using Site = MIRSpecimen::Site;

TypeRule ruleOf(const MIRInstruction &MI) {
  return operationNamed(MI.Opcode).Rule;
}

/// Invalid for a scalable vector, and for a type that is too large to edit.
static LLT parseType(StringRef Name, const MIRTarget &Target) {
  unsigned Lanes = 1, Number = 0;
  if (Name.consume_front("<") &&
      (Name.consumeInteger(10, Lanes) || !Name.consume_front(" x ") ||
       !Name.consume_back(">")))
    return LLT();
  if (Name.empty() || Name.drop_front().getAsInteger(10, Number) ||
      Lanes == 0 || Lanes > MaxTypeBits || Number > MaxTypeBits)
    return LLT();
  if (Name[0] == 'p')
    return vectorOf(Lanes, Target.pointer(Number));
  return Number == 0 ? LLT() : vectorOf(Lanes, LLT::scalar(Number));
}

MIRSpecimen::MIRSpecimen(MIRText Text, const MIRSpecimen *Donor,
                         MIRTarget &Target, unsigned LLVMVersion, Random &Rng)
    : Text(std::move(Text)), Donor(Donor), Target(Target),
      LLVMVersion(std::min<unsigned>(LLVMVersion, LLVM_VERSION_MAJOR)),
      Rng(Rng) {
  survey();
}

//===-- What may change -----------------------------------------------------//

unsigned MIRSpecimen::size() const {
  unsigned Operations = 0, Artifacts = 0;
  for (const MIRBlock &Block : Text.Blocks)
    for (const MIRInstruction &MI : Block.Instructions)
      ++(MI.isArtifact() ? Artifacts : Operations);
  return Operations + Artifacts / 3;
}

LLT MIRSpecimen::numberType(StringRef Name) const {
  LLT Ty = typeOf(Name);
  return Ty.isValid() && !Ty.isPointerOrPointerVector() ? Ty : LLT();
}

const MIRInstruction *MIRSpecimen::definitionOf(StringRef Name) const {
  return const_cast<MIRText &>(Text).definitionOf(Name);
}

bool MIRSpecimen::isPinned(const MIRInstruction &MI) const {
  return any_of(MI.Results, [&](const MIRResult &Result) {
    return Pinned.contains(Result.Name);
  });
}

bool MIRSpecimen::isConstrained(const MIRInstruction &MI,
                                unsigned Operand) const {
  using enum TypeRule;
  TypeRule Typing = ruleOf(MI);
  bool IsLast = Operand + 1 == MI.Operands.size();
  if (Typing == Store || Typing == IndexedStore)
    return Operand != 0;
  if (Typing == AtomicInteger || Typing == AtomicFloat ||
      Typing == CompareExchange)
    return Operand == 0;
  // A mask makes good whatever it is given.
  if (isPinned(MI))
    return MI.Opcode != "G_AND" || IsLast;
  if (is_contained({Shift, Divide, FixedPoint, BitField}, Typing))
    return Operand != 0;
  if (Typing == ExtractElement || Typing == InsertElement)
    return IsLast;
  if (Typing == Select)
    return Operand == 0 && typeOf(MI.Operands[0]).isValid() &&
           widthOf(typeOf(MI.Operands[0])) != 1;
  if (MI.Opcode == "G_BRCOND")
    return BranchesMatter || typeOf(MI.Operands[0]) != LLT::scalar(1);
  return !MI.Memory.empty() || Typing == Assert || Typing == JumpTable ||
         (Typing == None && MI.Opcode != "COPY" && MI.Opcode != "G_INTRINSIC");
}

void MIRSpecimen::survey() {
  Types.clear();
  Pinned.clear();
  StringSet<> Passed;
  for (const MIRBlock &Block : Text.Blocks) {
    Passed.insert(Block.name());
    for (const MIRInstruction &MI : Block.Instructions) {
      // A loop must end, and a jump table needs its range check.
      BranchesMatter |=
          MI.Opcode == "G_BRJT" ||
          (MI.isBranch() && !MI.Operands.empty() &&
           Passed.contains(MIRBlock::blockNamedBy(MI.Operands.back())));
      for (const MIRResult &Result : MI.Results) {
        if (!Result.isVirtual())
          continue;
        LLT Ty = parseType(Result.TypeName, Target);
        Types[Result.Name] = Result.Class == "_" ? Ty : LLT();
        if (Ty.isValid() && Ty.isPointerOrPointerVector())
          Pinned.insert(Result.Name);
      }
    }
  }
  std::vector<MIRInstruction *> All = Text.instructions();
  for (bool Grown = true; std::exchange(Grown, false);)
    for (const MIRInstruction *MI : reverse(All))
      for (auto [Index, Operand] : enumerate(MI->Operands))
        if (Types.contains(Operand) && isConstrained(*MI, Index))
          Grown |= Pinned.insert(Operand).second;
}

/// Any generic instruction may become a library call, so none may come between
/// a physical register's copy and the entry, call or return that it belongs to.
static void keepCopiesAtBoundaries(MIRBlock &Block) {
  auto IsBoundary = [](const MIRInstruction &MI) {
    return MI.isPhi() || MI.isBranch() ||
           (!MI.isGeneric() && MI.Opcode != "COPY");
  };
  auto Rank = [](const MIRInstruction &MI) {
    if (MI.Opcode != "COPY" || MI.Results.empty() || MI.Operands.empty())
      return 1;
    if (!MI.Results[0].isVirtual())
      return 2;
    return StringRef(MI.Operands[0]).contains('$') ? 0 : 1;
  };
  std::vector<MIRInstruction> &All = Block.Instructions;
  for (auto First = All.begin(); First != All.end();) {
    auto Last = std::find_if(First, All.end(), IsBoundary);
    std::ranges::stable_sort(First, Last, {}, Rank);
    First = std::find_if_not(Last, All.end(), IsBoundary);
  }
}

bool MIRSpecimen::commit() {
  Text.sweep();
  for_each(Text.Blocks, keepCopiesAtBoundaries);
  survey();
  return true;
}

bool MIRSpecimen::mayChange(const MIRInstruction &MI) const {
  return MI.isGeneric() && !MI.Results.empty() && !isPinned(MI) &&
         all_of(MI.Results, [&](const MIRResult &Result) {
           return numberType(Result.Name).isValid();
         });
}

bool MIRSpecimen::isFree(const MIRInstruction &MI, unsigned Operand) const {
  return numberType(MI.Operands[Operand]).isValid() && !MI.isPhi() &&
         !isConstrained(MI, Operand);
}

//===-- Picking -------------------------------------------------------------//

std::optional<Site> MIRSpecimen::pickInstruction(
    function_ref<bool(const MIRInstruction &)> Wanted) {
  SmallVector<Site, 64> Choices;
  for (auto [Number, Block] : enumerate(Text.Blocks))
    for (auto [Index, MI] : enumerate(Block.Instructions))
      if (Wanted(MI))
        Choices.push_back({unsigned(Number), unsigned(Index)});
  return Choices.empty() ? std::nullopt : std::optional(Rng.pick(Choices));
}

/// The instruction comes first, or long lists of lanes would get most edits.
std::optional<Site> MIRSpecimen::pickOperand(
    function_ref<bool(const MIRInstruction &, unsigned)> Wanted) {
  auto WantedOf = [&](const MIRInstruction &MI) {
    SmallVector<unsigned, 4> Operands;
    for (unsigned Operand : seq(MI.Operands.size()))
      if (Wanted(MI, Operand))
        Operands.push_back(Operand);
    return Operands;
  };
  std::optional<Site> Where = pickInstruction(
      [&](const MIRInstruction &MI) { return !WantedOf(MI).empty(); });
  if (Where)
    Where->Operand = Rng.pick(WantedOf(at(*Where)));
  return Where;
}

std::optional<Site> MIRSpecimen::pickFreeOperand(LLT Preferred) {
  auto IsFree = [&](const MIRInstruction &MI, unsigned Operand) {
    return isFree(MI, Operand);
  };
  if (Preferred.isValid())
    if (auto Where = pickOperand([&](const MIRInstruction &MI, unsigned Index) {
          return typeOf(MI.Operands[Index]) == Preferred && IsFree(MI, Index);
        }))
      return Where;
  return pickOperand(IsFree);
}

std::vector<std::string> MIRSpecimen::numbersBefore(Site Where) const {
  std::vector<std::string> Names;
  auto Gather = [&](ArrayRef<MIRInstruction> Earlier) {
    for (const MIRInstruction &MI : Earlier)
      for (const MIRResult &Result : MI.Results)
        if (numberType(Result.Name).isValid() && !MI.isConstant())
          Names.push_back(Result.Name);
  };
  if (Where.Block != 0)
    Gather(Text.Blocks.front().Instructions);
  Gather(
      ArrayRef(Text.Blocks[Where.Block].Instructions).take_front(Where.Index));
  return Names;
}

//===-- Building ------------------------------------------------------------//

MIRResult MIRSpecimen::newRegister(LLT Ty) {
  for (unsigned Number = Types.size();; ++Number)
    if (std::string Name = (TemporaryPrefix + Twine(Number)).str();
        Types.try_emplace(Name, Ty).second)
      return {Name, "_", typeName(Ty)};
}

void MIRSpecimen::add(Site &Where, MIRInstruction MI) {
  std::vector<MIRInstruction> &All = Text.Blocks[Where.Block].Instructions;
  All.insert(All.begin() + Where.Index++, std::move(MI));
}

std::string MIRSpecimen::add(Site &Where, StringRef Opcode, LLT Ty,
                             std::vector<std::string> Operands) {
  MIRResult Result = newRegister(Ty);
  add(Where, {.Results = {Result},
              .Opcode = Opcode.str(),
              .Operands = std::move(Operands)});
  return Result.Name;
}

std::string MIRSpecimen::splat(Site &Where, LLT Ty, const std::string &Lane) {
  return Ty.isVector() ? add(Where, "G_BUILD_VECTOR", Ty,
                             std::vector<std::string>(lanesOf(Ty), Lane))
                       : Lane;
}

std::string MIRSpecimen::constant(Site &Where, LLT Ty, const APInt &Lane) {
  return splat(
      Where, Ty,
      add(Where, "G_CONSTANT", Ty.getScalarType(), {constantText(Lane)}));
}

/// What \p Number is a conversion or a splat of, or "".
static std::string sourceOf(const MIRSpecimen &S, StringRef Number) {
  const MIRInstruction *MI = S.definitionOf(Number);
  return MI && MI->isArtifact() && MI->Results.size() == 1 &&
                 !MI->Operands.empty() && all_equal(MI->Operands) &&
                 S.numberType(MI->Operands[0]).isValid()
             ? MI->Operands[0]
             : "";
}

std::string MIRSpecimen::coerce(Site &Where, std::string Number, LLT Ty) {
  // Or conversions of conversions would pile up over the generations.
  while (typeOf(Number) != Ty && Rng.chance(0.85)) {
    std::string Source = sourceOf(*this, Number);
    if (Source.empty())
      break;
    Number = std::move(Source);
  }
  return convert(Where, Number, Ty);
}

std::string MIRSpecimen::convert(Site &Where, std::string Number, LLT Ty) {
  LLT From = typeOf(Number);
  if (From == Ty)
    return Number;
  if (lanesOf(From) == lanesOf(Ty))
    return add(Where,
               widthOf(Ty) < widthOf(From) ? "G_TRUNC"
                                           : Rng.pick({"G_ZEXT", "G_SEXT"}),
               Ty, {Number});
  if (bitsOf(From) == bitsOf(Ty))
    return add(Where, "G_BITCAST", Ty, {Number});
  if (!From.isVector())
    return splat(Where, Ty, convert(Where, Number, Ty.getScalarType()));

  MIRInstruction Unmerge{.Opcode = "G_UNMERGE_VALUES", .Operands = {Number}};
  while (Unmerge.Results.size() != lanesOf(From))
    Unmerge.Results.push_back(newRegister(From.getScalarType()));
  add(Where, Unmerge);
  if (!Ty.isVector())
    return convert(Where, Rng.pick(Unmerge.Results).Name, Ty);
  std::vector<std::string> Lanes;
  for (unsigned Lane : seq(lanesOf(Ty)))
    Lanes.push_back(Unmerge.Results[Lane % lanesOf(From)].Name);
  return convert(
      Where, add(Where, "G_BUILD_VECTOR", withWidth(Ty, widthOf(From)), Lanes),
      Ty);
}

} // namespace iselfuzz
