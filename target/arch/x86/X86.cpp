#include "target/arch/Architecture.h"

#include "llvm/ExecutionEngine/JITLink/x86_64.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

static bool isMMX(Type *Ty) {
  return Ty == FixedVectorType::get(Type::getInt64Ty(Ty->getContext()), 1);
}

static bool mayUseX87(const Module &M) {
  bool Is32Bit = Triple(M.getTargetTriple()).isArch32Bit();
  auto IsOnX87 = [&](const Value *V) {
    return Is32Bit ? V->getType()->isFloatingPointTy()
                   : V->getType()->isX86_FP80Ty();
  };
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return IsOnX87(&I) || any_of(I.operand_values(), IsOnX87) ||
             (Is32Bit &&
              isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(I));
    });
  });
}

static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // These define only the low half, and only if their field lies within it.
  if (Name.consume_front("llvm.x86.sse4a.")) {
    auto Control = [&](unsigned Byte) {
      const APInt &Bits = Name == "extrq"     ? Operands[1][Byte]
                          : Name == "insertq" ? Operands[1][1].lshr(8 * Byte)
                                              : Operands.take_back(2)[Byte][0];
      return Bits.extractBitsAsZExtValue(6, 0);
    };
    Open[1].setAllBits();
    if ((Control(0) ? Control(0) : 64) + Control(1) > 64)
      Open[0].setAllBits();
  }
  // MMX takes over the x87's registers.
  return none_of(Call.getFunctionType()->subtypes(), isMMX) ||
         !mayUseX87(*Call.getModule());
}

static bool complete(CallBase &Call, VectorType *) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  // Only AVX has more than eight comparisons, and no rounding has five bits.
  unsigned Limit = Name.contains(".cmp.")   ? 8
                   : Name.contains("round") ? 16
                                            : 256;
  for (Use &Operand : Call.args())
    if (auto *Immediate = dyn_cast<ConstantInt>(Operand))
      Operand = ConstantInt::get(Immediate->getType(),
                                 Immediate->getZExtValue() % Limit);
  return none_of(Call.getFunctionType()->subtypes(), isMMX);
}

static std::vector<CallingConv::ID> conventions(const Triple &Machine) {
  using namespace CallingConv;
  if (Machine.isArch32Bit())
    return {X86_StdCall, X86_FastCall, X86_VectorCall, X86_RegCall};
  return {PreserveMost, PreserveAll, PreserveNone,   Swift,
          SwiftTail,    Win64,       X86_VectorCall, X86_RegCall};
}

/// JITLink would relax `call *f@GOTPCREL(%rip)` to a direct call, and give that
/// the absolute address of a function as low as ours.
static Error keepCallsThroughGOT(jitlink::LinkGraph &Graph) {
  using namespace jitlink::x86_64;
  if (Graph.getTargetTriple().isArch64Bit())
    for (jitlink::Block *B : Graph.blocks())
      for (jitlink::Edge &E : B->edges())
        if (E.getKind() == RequestGOTAndTransformToPCRel32GOTLoadRelaxable) {
          E.setKind(RequestGOTAndTransformToDelta32);
          E.setAddend(E.getAddend() - 4);
        }
  return Error::success();
}

static void addPasses(jitlink::PassConfiguration &Passes) {
  Passes.PrePrunePasses.emplace_back(keepCallsThroughGOT);
}

extern constexpr Architecture X86Architecture{
    .Matches = [](const Triple &Machine) { return Machine.isX86(); },
    .GuaranteesTailCalls = true,
    .VaListWords =
        [](const Triple &Machine) { return Machine.isArch64Bit() ? 3U : 1U; },
    .SilentFeatures = "lzcnt,bmi",
    .Conventions = conventions,
    // JITLink lacks the relocations of i686's position-independent code.
    .Models = [](const Triple &Machine) -> std::vector<StringRef> {
      if (Machine.isArch32Bit())
        return {};
      return {"-relocation-model=pic", "-code-model=medium",
              "-code-model=large"};
    },
    // On i686 the x87 has flags of its own, and moves raise them.
    .Exceptions =
        [](const Triple &Machine) {
          return Machine.isArch32Bit()
                     ? ExceptionFlags()
                     : ExceptionFlags{"push %rax; stmxcsr (%rsp); pop $0",
                                      {0, 2, 3, 4, 5}};
        },
    .Assembly = {.PureInstruction =
                     "^((add|sub|and|x?or|neg|not|mov|bswap)[lq]?)"
                     "[[:blank:]]+(([$][0-9]|[$][$]-?[0-9]+), *)?[$]0$",
                 .Clobbers = ",~{flags}",
                 .Example = "sub $2, $0"},
    .Intrinsics = {.FindOpenBits = findOpenBits,
                   .MaxImmediate = 255,
                   .Complete = complete},
    .Linking = {.AddPasses = addPasses}};

} // namespace iselfuzz
