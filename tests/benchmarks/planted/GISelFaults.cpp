#include "tests/benchmarks/planted/Faults.h"

#include "llvm/CodeGen/GlobalISel/CSEInfo.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

using namespace TargetOpcode;

static LLT typeOf(const MachineInstr &MI, unsigned Operand) {
  return MI.getMF()->getRegInfo().getType(MI.getOperand(Operand).getReg());
}

template <unsigned Opcode>
static void becomes(MachineIRBuilder &Builder, MachineInstr &MI) {
  MI.setDesc(Builder.getTII().get(Opcode));
}

template <unsigned First>
static void swapOperands(MachineIRBuilder &, MachineInstr &MI) {
  MachineOperand &Left = MI.getOperand(First),
                 &Right = MI.getOperand(First + 1);
  Register Saved = Left.getReg();
  Left.setReg(Right.getReg());
  Right.setReg(Saved);
}

static void dropCarry(MachineIRBuilder &Builder, MachineInstr &MI) {
  MI.getOperand(4).setReg(Builder.buildConstant(typeOf(MI, 4), 0).getReg(0));
}

/// Computes the halves apart.
static void dropCarryBetweenHalves(MachineIRBuilder &Builder,
                                   MachineInstr &MI) {
  LLT Half = LLT::scalar(typeOf(MI, 0).getSizeInBits() / 2);
  auto Left = Builder.buildUnmerge(Half, MI.getOperand(1));
  auto Right = Builder.buildUnmerge(Half, MI.getOperand(2));
  auto Part = [&](unsigned Index) {
    return Builder
        .buildInstr(MI.getOpcode(), {Half},
                    {Left.getReg(Index), Right.getReg(Index)})
        .getReg(0);
  };
  Builder.buildMergeLikeInstr(MI.getOperand(0), {Part(0), Part(1)});
  MI.eraseFromParent();
}

static void nextLane(MachineIRBuilder &Builder, MachineInstr &MI) {
  unsigned Last = MI.getNumOperands() - 1;
  MachineOperand &Index = MI.getOperand(Last);
  std::optional<APInt> Lane =
      getIConstantVRegVal(Index.getReg(), *Builder.getMRI());
  if (!Lane)
    return;
  auto Next =
      static_cast<int64_t>((*Lane + 1).urem(typeOf(MI, 1).getNumElements()));
  Index.setReg(Builder.buildConstant(typeOf(MI, Last), Next).getReg(0));
}

static void storeTwiceAsWide(MachineIRBuilder &Builder, MachineInstr &MI) {
  auto &Store = cast<GStore>(MI);
  if (Store.isAtomic())
    return;
  LLT Wider = LLT::scalar(2 * Store.getMemSizeInBits().getValue());
  Builder.buildStore(
      Builder.buildZExtOrTrunc(Wider, Store.getValueReg()),
      Store.getPointerReg(),
      *Builder.getMF().getMachineMemOperand(&Store.getMMO(), 0, Wider));
  MI.eraseFromParent();
}

/// Converts the address as a number, and so forgets the space's null value.
static void castAsInteger(MachineIRBuilder &Builder, MachineInstr &MI) {
  auto Address = Builder.buildPtrToInt(
      LLT::scalar(typeOf(MI, 1).getSizeInBits()), MI.getOperand(1));
  Builder.buildIntToPtr(
      MI.getOperand(0),
      Builder.buildZExtOrTrunc(LLT::scalar(typeOf(MI, 0).getSizeInBits()),
                               Address));
  MI.eraseFromParent();
}

template <MachineInstr::MIFlag Flag>
static void keepFlag(MachineIRBuilder &, MachineInstr &MI) {
  MI.setFlag(Flag);
}

static constexpr GISelFault Faults[] = {
    {"gisel-uadde-drops-carry", "aarch64", G_UADDE, "s32", dropCarry},
    {"gisel-add-drops-carry", "riscv64", G_ADD, "s128", dropCarryBetweenHalves},

    {"gisel-sub-swapped", "aarch64", G_SUB, "<8 x s8>", swapOperands<1>},
    {"gisel-urem-swapped", "x86_64", G_UREM, "s16", swapOperands<1>},
    {"gisel-select-swapped", "riscv64", G_SELECT, "p0", swapOperands<2>},
    {"gisel-fsub-swapped", "amdgcn", G_FSUB, "s16", swapOperands<1>},

    {"gisel-sext-as-zext", "aarch64", G_SEXT, "s96", becomes<G_ZEXT>},
    {"gisel-sextload-as-zextload", "riscv64", G_SEXTLOAD, "s8",
     becomes<G_ZEXTLOAD>},
    {"gisel-ashr-as-lshr", "x86_64", G_ASHR, "s8", becomes<G_LSHR>},

    {"gisel-extract-next-lane", "aarch64", G_EXTRACT_VECTOR_ELT, "s16",
     nextLane},
    {"gisel-insert-next-lane", "amdgcn", G_INSERT_VECTOR_ELT, "<4 x s32>",
     nextLane},

    {"gisel-cast-loses-space", "amdgcn", G_ADDRSPACE_CAST, "p3", castAsInteger},

    {"gisel-store-too-wide", "aarch64", G_STORE, "s24", storeTwiceAsWide},
    {"gisel-half-store-too-wide", "x86_64", G_STORE, "s16", storeTwiceAsWide},

    {"gisel-sub-keeps-nsw", "aarch64", G_SUB, "s32",
     keepFlag<MachineInstr::NoSWrap>},
    {"gisel-or-keeps-disjoint", "aarch64", G_OR, "s64",
     keepFlag<MachineInstr::Disjoint>},
};

ArrayRef<GISelFault> giselFaults() { return Faults; }

static bool firesOn(const GISelFault &Planted, const MachineInstr &MI) {
  if (MI.getOpcode() != Planted.Opcode)
    return false;
  const auto *Access = dyn_cast<GLoadStore>(&MI);
  LLT Type = Access ? Access->getMMO().getMemoryType() : typeOf(MI, 0);
  return Planted.Type.empty() || to_string(Type) == Planted.Type;
}

void plantGISelFault(Pass &Next, MachineFunction &MF) {
  static const GISelFault *Planted =
      activeFault({giselFaults(), heldOutGISelFaults()});
  if (!Planted || Next.getPassID() != &Legalizer::ID)
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : make_early_inc_range(Block))
      if (firesOn(*Planted, MI)) {
        MachineIRBuilder Builder(MI);
        Planted->Distort(Builder, MI);
      }
  // What CSE remembers of the instructions no longer holds.
  GISelCSEAnalysisWrapper &Known =
      Next.getAnalysis<GISelCSEAnalysisWrapperPass>().getCSEWrapper();
  Known.setMF(MF);
  Known.setComputed(false);
}

} // namespace iselfuzz
