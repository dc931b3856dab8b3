// Lifts calls: of the module's functions, and of the legalizer's helpers.

#include "oracles/lift/Boundary.h"
#include "oracles/lift/Helpers.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

using Arguments = ArrayRef<Value *>;

static void callAs(const Function &Callee, Lifter &L,
                   function_ref<Value *(Arguments)> Body) {
  if (std::unique_ptr<Convention> Rules = Convention::of(Callee, L.MF))
    Rules->call(L, Body);
  else
    L.fail("a call with an unusual signature");
}

static void callHelper(StringRef Name, Lifter &L) {
  std::optional<Helper> Found = findHelper(Name, L.B.module());
  if (!Found) {
    L.fail("a call of " + Name);
    return;
  }
  Function *Declared = Function::Create(
      FunctionType::get(Found->Result, Found->Parameters, false),
      Function::ExternalLinkage, "", L.B.module());
  callAs(*Declared, L, [&](Arguments In) { return Found->Body(L.B, In); });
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
