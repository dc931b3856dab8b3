// The inline assembly that can be judged: none at all, or one pure instruction.

#include "oracles/interp/Machine.h"
#include "target/arch/Architecture.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

/// Whether an operand is in a register that empty assembly cannot leave as LLVM
/// expects it: one of the x87's stack, or one that is never allocated.
static bool takesSpecialRegister(const InlineAsm::ConstraintInfo &Operand,
                                 const Triple &Target) {
  return Operand.Type != InlineAsm::isClobber &&
         any_of(Operand.Codes, [&](StringRef Code) {
           if (Target.isX86())
             return Code.starts_with("{st") || Code.ends_with("sp}") ||
                    Code.ends_with("bp}") ||
                    is_contained<StringRef>({"f", "t", "u"}, Code);
           if (Target.isRISCV())
             return is_contained<StringRef>({"{zero}", "{sp}", "{gp}", "{tp}",
                                             "{fp}", "{s0}", "{x0}", "{x2}",
                                             "{x3}", "{x4}", "{x8}"},
                                            Code);
           if (Target.isPPC())
             return is_contained<StringRef>({"{r1}", "{r2}", "{r13}"}, Code);
           return is_contained<StringRef>({"{sp}", "{wsp}", "{r13}", "{fp}",
                                           "{x29}", "{w29}", "{xzr}", "{wzr}"},
                                          Code);
         });
}

static const InlineAsm &assemblyOf(const CallBase &Site) {
  return *cast<InlineAsm>(Site.getCalledOperand());
}

/// Whether it has no instructions, and only ties registers and clobbers them.
static bool isEmptyAssembly(const CallBase &Site) {
  StringRef Text = StringRef(assemblyOf(Site).getAsmString()).trim();
  Triple Target(Site.getModule()->getTargetTriple());
  return (Text.empty() || Text == "nop") &&
         none_of(assemblyOf(Site).ParseConstraints(),
                 [&](const InlineAsm::ConstraintInfo &Each) {
                   return (Each.isIndirect &&
                           Each.Type == InlineAsm::isOutput) ||
                          Each.isMultipleAlternative ||
                          takesSpecialRegister(Each, Target);
                 });
}

bool isPureAssembly(const CallBase &Site) {
  static const Regex Constraints(R"(^=&?r(,r|,0)*(,~\{[a-z]+\})*$)");
  const InlineAsm &Assembly = assemblyOf(Site);
  const AssemblyRules &Rules =
      architectureOf(Triple(Site.getModule()->getTargetTriple())).Assembly;
  // A narrower operand would come with garbage in its register.
  Type *Word = Site.getDataLayout().getIntPtrType(Site.getContext());
  return !Assembly.hasSideEffects() && !Rules.PureInstruction.empty() &&
         Assembly.getDialect() == InlineAsm::AD_ATT &&
         all_of(Site.getFunctionType()->subtypes(),
                [&](Type *Ty) { return Ty == Word; }) &&
         Constraints.match(Assembly.getConstraintString()) &&
         StringRef(Assembly.getConstraintString()).contains(Rules.Clobbers) &&
         Regex(Rules.PureInstruction)
             .match(StringRef(Assembly.getAsmString()).trim());
}

bool isKnownAssembly(const CallBase &Site) {
  return isEmptyAssembly(Site) || isPureAssembly(Site);
}

RefValue interp::Machine::runAssembly(const CallBase &Site, Operands Args) {
  if (!isEmptyAssembly(Site))
    return askMachine(Site, Args);
  Type *Ty = typeOf(Site);
  RefValue Result{Ty, {}};
  ArrayRef<Type *> Outputs = Ty->isStructTy()
                                 ? Ty->subtypes()
                                 : ArrayRef(Ty).take_front(!Ty->isVoidTy());
  for (auto [Output, Constraint] :
       zip(Outputs, assemblyOf(Site).ParseConstraints())) {
    const RefValue *Tied =
        Constraint.hasMatchingInput()
            ? &Args[Constraint.MatchingInput - Outputs.size()]
            : nullptr;
    // A register that nothing sets may even differ between its uses.
    Result.Lanes.append(Tied && Tied->Ty == Output
                            ? Tied->Lanes
                            : filled(Output, Lane::unspecified).Lanes);
  }
  return Result;
}

} // namespace iselfuzz
