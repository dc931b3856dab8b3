// Passes that put something simpler in the place of a MIR value or type.

#include "target/edit/Retyping.h"
#include "triage/reduce/Passes.h"
#include "triage/reduce/SimplerTypes.h"
#include "triage/reduce/mir/MIRCase.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <functional>

namespace iselfuzz {

void dropDecorations(MIRCase &Case, Picker &Pick) {
  for (MIRInstruction *MI : Case.Body.instructions()) {
    if (!MI->Flags.empty() && Pick())
      MI->Flags.clear();
    if (size_t Volatile = MI->Memory.find("volatile ");
        Volatile != std::string::npos && Pick())
      MI->Memory.erase(Volatile, StringRef("volatile ").size());
  }
}

/// Makes a value of copies of one piece, so that the other pieces can go.
void repeatFirstPiece(MIRCase &Case, Picker &Pick) {
  for (MIRInstruction *MI : Case.Body.instructions())
    if (MI->isArtifact() && !all_equal(MI->Operands) && Pick())
      std::ranges::fill(drop_begin(MI->Operands), MI->Operands[0]);
}

/// The operands of \p MI and theirs, so that a pair of casts can go at once.
static std::vector<std::string> sourcesOf(const MIRInstruction &MI,
                                          MIRText &Body) {
  std::vector<std::string> Sources = MI.Operands;
  for (const std::string &Operand : MI.Operands)
    if (const MIRInstruction *Inner = Body.definitionOf(Operand))
      append_range(Sources, Inner->Operands);
  return Sources;
}

void replaceByOperands(MIRCase &Case, Picker &Pick) {
  MIRText &Body = Case.Body;
  for (MIRInstruction *MI : Body.instructions())
    for (const MIRResult &Result : MI->Results)
      // What a phi takes need not be there on every path.
      if (!Result.TypeName.empty() && Body.isUsed(Result.Name) && !MI->isPhi())
        for (const std::string &Source : sourcesOf(*MI, Body))
          if (Body.typeOf(Source) == Result.TypeName && Pick())
            return Body.replaceUses(Result.Name, Source);
}

/// Nothing unless \p MI is a G_CONSTANT.
static std::optional<APInt> constantOf(const MIRInstruction &MI) {
  if (MI.Opcode != "G_CONSTANT")
    return std::nullopt;
  auto [TypeName, Digits] = StringRef(MI.Operands[0]).split(' ');
  if (Digits == "true" || Digits == "false")
    return APInt(1, Digits == "true");
  unsigned Width = 0;
  APInt Number;
  bool IsNegative = Digits.consume_front("-");
  if (!to_integer(TypeName.drop_front(), Width) ||
      Digits.getAsInteger(10, Number))
    return std::nullopt;
  return IsNegative ? -Number.zextOrTrunc(Width) : Number.zextOrTrunc(Width);
}

void replaceByConstants(MIRCase &Case, Picker &Pick) {
  for (const MIRInstruction *MI : Case.Body.instructions())
    // A pointer that is a constant leads to no buffer.
    if (MI->isPure() && !MI->isConstant() && MI->Opcode != "COPY" &&
        MI->Opcode != MIRCase::Parameter &&
        !StringRef(MI->Results[0].TypeName).contains('p') && Pick())
      return Case.makeConstant(MI->Results[0].Name);
}

void simplifyConstants(MIRCase &Case, Picker &Pick) {
  for (MIRInstruction *MI : Case.Body.instructions())
    if (std::optional<APInt> Now = constantOf(*MI);
        Now && Now->ugt(1) && Pick())
      MI->Operands[0] = constantText(APInt(Now->getBitWidth(), 1));
}

namespace {
/// "<4 x s8>" has four lanes of "s8", and a scalar has none.
struct TypeName {
  unsigned Lanes = 0;
  std::string Scalar;

  explicit TypeName(StringRef Name) {
    if (Name.consume_front("<"))
      Name.consumeInteger(10, Lanes);
    Scalar = Name.ltrim(" x").rtrim('>');
  }
  std::string str() const {
    return Lanes ? formatv("<{0} x {1}>", Lanes, Scalar) : Scalar;
  }
  /// Zero for a pointer.
  unsigned width() const {
    unsigned Width = 0;
    return Scalar.starts_with("s") && to_integer(Scalar.substr(1), Width)
               ? Width
               : 0;
  }
  unsigned bits() const { return width() * std::max(Lanes, 1U); }
};
} // namespace

/// Changes the types of all registers and accesses.
static void changeTypes(MIRText &Body, function_ref<void(TypeName &)> Change) {
  auto Changed = [&](StringRef Old) {
    TypeName New(Old);
    Change(New);
    return New.str();
  };
  for (MIRInstruction *MI : Body.instructions()) {
    for (MIRResult &Result : MI->Results)
      Result.TypeName = Changed(Result.TypeName);
    // As in "(load (s32), align 1)".
    size_t Open = MI->Memory.rfind(" (", MI->Memory.find(')'));
    if (Open == std::string::npos)
      continue;
    StringRef Old = StringRef(MI->Memory).substr(Open + 2).split(')').first;
    MI->Memory.replace(Open + 2, Old.size(), Changed(Old));
  }
}

/// Whether the types of \p MI can be right. The verifier has the last word, but
/// a worker dies of each mistake that it finds.
static bool isPlausible(const MIRInstruction &MI, MIRText &Body) {
  if (MI.Results.empty() || MI.Operands.empty())
    return true;
  TypeName To(MI.Results[0].TypeName), From(Body.typeOf(MI.Operands[0]));
  if (!To.width() || !From.width())
    return true;
  if (MI.Opcode == "G_TRUNC" || MI.Opcode == "G_FPTRUNC")
    return To.width() < From.width();
  if (StringRef(MI.Opcode).ends_with("EXT"))
    return To.width() > From.width();
  if (is_contained({"G_MERGE_VALUES", "G_UNMERGE_VALUES", "G_BUILD_VECTOR",
                    "G_CONCAT_VECTORS", "G_BITCAST"},
                   MI.Opcode))
    return To.bits() * MI.Results.size() == From.bits() * MI.Operands.size();
  return true;
}

/// Bypasses the casts that no longer change the type, and judges the rest.
static void finishRetyping(MIRCase &Case) {
  MIRText &Body = Case.Body;
  for (MIRInstruction *MI : Body.instructions())
    if (MI->isArtifact() && MI->Results.size() == 1 &&
        MI->Operands.size() == 1 &&
        Body.typeOf(MI->Operands[0]) == MI->Results[0].TypeName)
      Body.replaceUses(MI->Results[0].Name, MI->Operands[0]);
  Body.sweep();
  Case.Spoiled = !all_of(Body.instructions(), [&](const MIRInstruction *MI) {
    return isPlausible(*MI, Body);
  });
}

/// What \p Aspect says of each type, without repeats and zeros.
template <typename Getter>
static SmallVector<unsigned> survey(MIRCase &Case, Getter Aspect) {
  SmallVector<unsigned> Found;
  for (const MIRInstruction *MI : Case.Body.instructions())
    for (const MIRResult &Result : MI->Results)
      if (unsigned Number = std::invoke(Aspect, TypeName(Result.TypeName));
          Case.isOpen() && Number && !is_contained(Found, Number))
        Found.push_back(Number);
  return Found;
}

void simplifyScalarTypes(MIRCase &Case, Picker &Pick) {
  for (unsigned Old : survey(Case, &TypeName::width))
    for (unsigned New : simplerWidths(Old)) {
      if (!Pick())
        continue;
      for (MIRInstruction *MI : Case.Body.instructions())
        if (std::optional<APInt> Number = constantOf(*MI);
            Number && TypeName(MI->Results[0].TypeName).width() == Old)
          MI->Operands[0] = constantText(analogousInteger(*Number, New));
      changeTypes(Case.Body, [&](TypeName &Ty) {
        if (Ty.width() == Old)
          Ty.Scalar = "s" + utostr(New);
      });
      return finishRetyping(Case);
    }
}

/// Fits an instruction that lists or names lanes to its new types.
static void mendLanes(MIRInstruction &MI, MIRText &Body) {
  if (MI.Results.empty() || MI.Operands.empty())
    return;
  unsigned To = TypeName(MI.Results[0].TypeName).Lanes;
  unsigned From = TypeName(Body.typeOf(MI.Operands[0])).Lanes;
  if (MI.Opcode == "G_BUILD_VECTOR") {
    MI.Operands.resize(std::max(To, 1U), std::string(MI.Operands[0]));
  } else if (MI.Opcode == "G_UNMERGE_VALUES" &&
             TypeName(Body.typeOf(MI.Operands[0])).Scalar ==
                 MI.Results[0].TypeName) {
    for (; MI.Results.size() > std::max(From, 1U); MI.Results.pop_back())
      Body.replaceUses(MI.Results.back().Name, MI.Results[0].Name);
  } else if (MI.Opcode == "G_SHUFFLE_VECTOR" && To && From) {
    SmallVector<StringRef> Old(
        split(StringRef(MI.Operands[2]).split('(').second.drop_back(), ", "));
    SmallVector<std::string> Mask;
    for (unsigned Lane : seq(To)) {
      unsigned Source = 0;
      Mask.push_back(to_integer(Old[Lane % Old.size()], Source)
                         ? utostr(Source % (2 * From))
                         : "undef");
    }
    MI.Operands[2] = "shufflemask(" + join(Mask, ", ") + ")";
  }
}

void dropLanes(MIRCase &Case, Picker &Pick) {
  for (unsigned Old : survey(Case, &TypeName::Lanes))
    for (unsigned New : simplerLaneCounts(Old)) {
      if (!Pick())
        continue;
      changeTypes(Case.Body, [&](TypeName &Ty) {
        if (Ty.Lanes == Old)
          Ty.Lanes = New;
      });
      for (MIRInstruction *MI : Case.Body.instructions())
        mendLanes(*MI, Case.Body);
      return finishRetyping(Case);
    }
}

} // namespace iselfuzz
