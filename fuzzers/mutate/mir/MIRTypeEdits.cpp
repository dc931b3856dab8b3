// Edits of types: of numbers throughout, and of the pointer of one access.

#include "fuzzers/mir/Chooser.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"
#include "target/edit/Retyping.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace iselfuzz::miredit {

using Site = MIRSpecimen::Site;

namespace {
/// Changes a width or a number of lanes in each instruction that works lane by
/// lane. Conversions join those to the rest, and vanish between two of them.
struct Conversion {
  MIRSpecimen &S;
  /// They differ either in their width or in their lanes.
  LLT Old, New;
  /// What each register is in its new type.
  StringMap<std::string> Converted = {};

  LLT convert(LLT Ty) const {
    if (lanesOf(Old) != lanesOf(New))
      return lanesOf(Ty) == lanesOf(Old) ? withWidth(New, widthOf(Ty)) : Ty;
    return widthOf(Ty) == widthOf(Old) ? withWidth(Ty, widthOf(New)) : Ty;
  }

  bool canConvert(const MIRInstruction &MI) const;
  std::string convertOperand(Site &Where, const std::string &Name);
  /// Leaves the old instruction, at \p Where, without a use.
  void convertInstruction(Site &Where);
};
} // namespace

static bool isLaneWise(const MIRInstruction &MI) {
  using enum TypeRule;
  return is_contained({Integer, ByteSwap, Shift, Rotate, Count, Overflow,
                       Compare, Select, Float, FloatCompare, Copy, Extend,
                       Truncate},
                      ruleOf(MI));
}

bool Conversion::canConvert(const MIRInstruction &MI) const {
  if (!isLaneWise(MI) || !S.mayChange(MI))
    return false;
  // The result's comes first.
  SmallVector<LLT, 4> Before = {S.typeOf(MI.Results[0].Name)};
  for (const std::string &Operand : MI.Operands)
    if (StringRef(Operand).starts_with("%"))
      Before.push_back(S.numberType(Operand));
  if (Before.size() < 2 || is_contained(Before, LLT()))
    return false;
  auto After = map_to_vector(Before, [&](LLT Ty) { return convert(Ty); });
  if (After == Before || any_of(After, [&](LLT Ty) {
        return bitsOf(Ty) > MaxTypeBits || lanesOf(Ty) != lanesOf(After[0]);
      }))
    return false;

  TypeRule Typing = ruleOf(MI);
  LLT Result = After[0], Main = After[1];
  if (Typing == TypeRule::Select)
    return widthOf(Main) == 1;
  if (Typing == TypeRule::Extend)
    return widthOf(Result) > widthOf(Main);
  if (Typing == TypeRule::Truncate)
    return widthOf(Result) < widthOf(Main);
  LLT Other = Typing == TypeRule::Count ? Result : After.back();
  TypeList Others = secondTypes(operationNamed(MI.Opcode), S.Target, Main);
  return is_contained(Others, LLT()) || is_contained(Others, Other);
}

/// The integer in every lane of \p Name, if there is one.
static std::optional<APInt> splatValue(const MIRSpecimen &S, StringRef Name) {
  const MIRInstruction &MI = *S.definitionOf(Name);
  if (MI.Opcode == "G_BUILD_VECTOR" && all_equal(MI.Operands) &&
      S.numberType(MI.Operands[0]).isValid())
    return splatValue(S, MI.Operands[0]);
  if (MI.Opcode != "G_CONSTANT")
    return std::nullopt;
  StringRef Digits = StringRef(MI.Operands[0]).split(' ').second;
  bool IsNegative = Digits.consume_front("-");
  APInt Magnitude;
  if (Digits.getAsInteger(10, Magnitude))
    return std::nullopt;
  Magnitude = Magnitude.zextOrTrunc(widthOf(S.typeOf(Name)));
  return IsNegative ? -Magnitude : Magnitude;
}

std::string Conversion::convertOperand(Site &Where, const std::string &Name) {
  if (auto Known = Converted.find(Name); Known != Converted.end())
    return Known->second;
  LLT Before = S.numberType(Name);
  if (!Before.isValid() || convert(Before) == Before)
    return Name;
  LLT Ty = convert(Before);
  if (std::optional<APInt> Lane = splatValue(S, Name))
    return S.constant(Where, Ty, analogousInteger(*Lane, widthOf(Ty)));
  return S.coerce(Where, Name, Ty);
}

void Conversion::convertInstruction(Site &Where) {
  MIRInstruction MI = S.at(Where);
  for (std::string &Operand : MI.Operands)
    Operand = convertOperand(Where, Operand);
  if (ruleOf(MI) == TypeRule::Shift && widthOf(New) < widthOf(Old) &&
      !splatValue(S, MI.Operands[1])) {
    LLT Ty = S.typeOf(MI.Operands[1]);
    APInt Mask(widthOf(Ty), bit_floor(widthOf(S.typeOf(MI.Operands[0]))) - 1);
    MI.Operands[1] = S.add(Where, "G_AND", Ty,
                           {MI.Operands[1], S.constant(Where, Ty, Mask)});
  }
  SmallVector<MIRResult, 1> Results = MI.Results;
  for (MIRResult &Result : MI.Results)
    Result = S.newRegister(convert(S.typeOf(Result.Name)));
  S.add(Where, MI);
  for (auto [Before, After] : zip_equal(Results, MI.Results)) {
    std::string Back = S.coerce(Where, After.Name, S.typeOf(Before.Name));
    S.Text.replaceUses(Before.Name, Back);
    Converted[Back] = After.Name;
  }
}

bool type(MIRSpecimen &S) {
  auto Example = S.pickInstruction([&](const MIRInstruction &MI) {
    return isLaneWise(MI) && !MI.isArtifact() && S.mayChange(MI) &&
           !MI.Operands.empty() && S.numberType(MI.Operands.back()).isValid();
  });
  if (!Example)
    return false;
  LLT Old = S.typeOf(S.at(*Example).Operands.back());
  LLT Drawn = drawType(S.Rng, S.Target.Pointers);
  bool KeepsWidth =
      widthOf(Old) == 1 || S.Rng.chance(Old.isVector() ? 0.5 : 0.2);
  Conversion Change{S, Old,
                    KeepsWidth ? withWidth(Drawn, widthOf(Old))
                               : withWidth(Old, widthOf(Drawn))};
  if (!Change.canConvert(S.at(*Example)))
    return false;
  for (Site Where; Where.Block != S.Text.Blocks.size(); ++Where.Block)
    for (Where.Index = 0;
         Where.Index != S.Text.Blocks[Where.Block].Instructions.size();
         ++Where.Index)
      if (Change.canConvert(S.at(Where)))
        Change.convertInstruction(Where);
  return S.commit();
}

/// Whether \p Pointer is a parameter, or an offset from one. The reference does
/// not know the address of anything else, nor whether it survives a cast.
static bool isPassedIn(const MIRSpecimen &S, StringRef Pointer) {
  const MIRInstruction *MI = S.definitionOf(Pointer);
  return MI && !MI->Operands.empty() &&
         (MI->Opcode == "G_PTR_ADD"
              ? isPassedIn(S, MI->Operands[0])
              : MI->Opcode == "COPY" && MI->Operands[0].starts_with("$"));
}

bool addressSpace(MIRSpecimen &S) {
  const TargetSemantics &Semantics = S.Target.Spec.Semantics;
  const AddressSpace *From = Semantics.addressSpace(0);
  if (!From || From->CastsTo.empty())
    return false;
  const AddressSpace *To = Semantics.addressSpace(S.Rng.pick(From->CastsTo));
  // Not just any memory lies in an aperture, or stays constant.
  if (!To || To->Widening == PointerWidening::Aperture || To->ReadOnly)
    return false;
  auto Where = S.pickOperand([&](const MIRInstruction &MI, unsigned Operand) {
    StringRef Memory = MI.Memory;
    return is_contained(
               {TypeRule::Load, TypeRule::ExtendingLoad, TypeRule::Store},
               ruleOf(MI)) &&
           Operand + 1 == MI.Operands.size() && Memory.ends_with(")") &&
           Memory.find_first_of("%@") == StringRef::npos &&
           S.typeOf(MI.Operands[Operand]) == S.Target.pointer(0) &&
           isPassedIn(S, MI.Operands[Operand]);
  });
  if (!Where)
    return false;
  std::string Cast =
      S.add(*Where, "G_ADDRSPACE_CAST", S.Target.pointer(To->Number),
            {S.at(*Where).Operands.back()});
  MIRInstruction &Access = S.at(*Where);
  Access.Operands.back() = Cast;
  Access.Memory.insert(Access.Memory.size() - 1,
                       ", addrspace " + utostr(To->Number));
  return S.commit();
}

} // namespace iselfuzz::miredit
