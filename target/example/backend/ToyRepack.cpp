// GlobalISel: after the legalizer, all that computes does so on words, but
// merges, extensions and casts of any type still lie in between. This pass
// traces each word that is used back to the words that its bits come from, and
// packs it from those with shifts and masks.

#include "Toy.h"

#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;
using namespace TargetOpcode;

static constexpr LLT S32 = LLT::scalar(32);

static bool onlyMovesBits(const MachineInstr &MI) {
  if (MI.isCopy())
    return all_of(MI.operands(), [&](const MachineOperand &Operand) {
      return MI.getMF()->getRegInfo().getType(Operand.getReg()).isValid();
    });
  return isPreISelGenericOptimizationHint(MI.getOpcode()) ||
         is_contained({G_CONSTANT,
                       G_IMPLICIT_DEF,
                       G_FREEZE,
                       G_CONSTANT_FOLD_BARRIER,
                       G_TRUNC,
                       G_ANYEXT,
                       G_ZEXT,
                       G_SEXT,
                       G_BITCAST,
                       G_MERGE_VALUES,
                       G_UNMERGE_VALUES,
                       G_BUILD_VECTOR,
                       G_BUILD_VECTOR_TRUNC,
                       G_CONCAT_VECTORS,
                       G_EXTRACT,
                       G_INSERT,
                       G_EXTRACT_SUBVECTOR,
                       G_INSERT_SUBVECTOR,
                       G_PTRTOINT,
                       G_INTTOPTR,
                       G_ADDRSPACE_CAST},
                      MI.getOpcode());
}

namespace {

/// Bits that lie side by side in a word.
struct Field {
  Register Word;
  unsigned Start = 0, Length = 32;

  Field atMost(unsigned Limit) const {
    return {Word, Start, std::min(Length, Limit)};
  }
};

class Repacker {
public:
  explicit Repacker(MachineFunction &MF) : B(MF), MRI(MF.getRegInfo()) {}

  void run() {
    SmallVector<MachineOperand *> Uses;
    for (MachineBasicBlock &MBB : B.getMF())
      for (MachineInstr &MI : MBB)
        if (onlyMovesBits(MI))
          Moves.insert(&MI);
        else
          append_range(Uses, make_pointer_range(MI.all_uses()));

    DenseMap<Register, Register> Packed;
    for (MachineOperand *Use : Uses) {
      Register Old = Use->getReg();
      if (!Old.isVirtual() || !Moves.contains(MRI.getVRegDef(Old)))
        continue;
      if (!Packed.contains(Old))
        Packed[Old] = pack(Old);
      Use->setReg(Packed[Old]);
    }
    for (MachineInstr *MI : Moves)
      MI->eraseFromParent();
  }

private:
  Register constant(uint32_t Value) {
    return B.buildConstant(S32, APInt(32, Value)).getReg(0);
  }

  Register apply(unsigned Opcode, Register Word, uint32_t Amount) {
    return Amount
               ? B.buildInstr(Opcode, {S32}, {Word, constant(Amount)}).getReg(0)
               : Word;
  }

  Register cast(LLT Ty, Register Word) {
    return MRI.getType(Word) == Ty ? Word : B.buildCast(Ty, Word).getReg(0);
  }

  Register pack(Register Value) {
    B.setInstrAndDebugLoc(*MRI.getVRegDef(Value));
    Register Word;
    for (unsigned Done = 0; Done < 32;) {
      Field Next = trace(Value, Done).atMost(32 - Done);
      Register Bits = apply(G_LSHR, Next.Word, Next.Start);
      if (std::max(Next.Start, Done) + Next.Length < 32)
        Bits = apply(G_AND, Bits, maskTrailingOnes<uint32_t>(Next.Length));
      Bits = apply(G_SHL, Bits, Done);
      Word = Word ? B.buildOr(S32, Word, Bits).getReg(0) : Bits;
      Done += Next.Length;
    }
    return cast(MRI.getType(Value), Word);
  }

  /// Where the bits of \p Value from \p Bit onwards come from.
  Field trace(Register Value, unsigned Bit) {
    MachineInstr &MI = *MRI.getVRegDef(Value);
    if (!Moves.contains(&MI))
      return {cast(S32, Value), Bit, 32 - Bit};

    LLT Ty = MRI.getType(Value);
    unsigned Size = Ty.getSizeInBits();
    auto Reg = [&](unsigned Index) { return MI.getOperand(Index).getReg(); };
    auto SizeOf = [&](unsigned Index) -> unsigned {
      return MRI.getType(Reg(Index)).getSizeInBits();
    };
    auto Position = [&](unsigned Index) -> unsigned {
      bool InBits = MI.getOpcode() == G_EXTRACT || MI.getOpcode() == G_INSERT;
      return MI.getOperand(Index).getImm() *
             (InBits ? 1 : Ty.getScalarSizeInBits());
    };
    switch (MI.getOpcode()) {
    case G_IMPLICIT_DEF:
      return {constant(0)};
    case G_CONSTANT: {
      const APInt &Number = MI.getOperand(1).getCImm()->getValue();
      return {constant(Number.lshr(Bit).zextOrTrunc(32).getZExtValue())};
    }
    case G_UNMERGE_VALUES:
      return trace(Reg(MI.getNumDefs()),
                   MI.findRegisterDefOperandIdx(Value, nullptr) * Size + Bit);
    case G_EXTRACT:
    case G_EXTRACT_SUBVECTOR:
      return trace(Reg(1), Position(2) + Bit);
    case G_INSERT:
    case G_INSERT_SUBVECTOR: {
      unsigned Start = Position(3), End = Start + SizeOf(2);
      if (Bit < Start)
        return trace(Reg(1), Bit).atMost(Start - Bit);
      return Bit < End ? trace(Reg(2), Bit - Start).atMost(End - Bit)
                       : trace(Reg(1), Bit);
    }
    case G_MERGE_VALUES:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS: {
      unsigned Part = Size / (MI.getNumOperands() - 1);
      return trace(Reg(1 + Bit / Part), Bit % Part).atMost(Part - Bit % Part);
    }
    default:
      return SizeOf(1) == Size ? trace(Reg(1), Bit) : traceResize(MI, Bit);
    }
  }

  /// The same for an extension or a truncation, which works lane by lane.
  Field traceResize(MachineInstr &MI, unsigned Bit) {
    auto [Result, ResultTy, Source, SourceTy] = MI.getFirst2RegLLTs();
    unsigned To = ResultTy.getScalarSizeInBits();
    unsigned From = SourceTy.getScalarSizeInBits();
    unsigned Lane = Bit / To * From, InLane = Bit % To;
    if (InLane < From)
      return trace(Source, Lane + InLane).atMost(std::min(From, To) - InLane);
    if (MI.getOpcode() != G_SEXT)
      return Field{constant(0)}.atMost(To - InLane);
    Field Sign = trace(Source, Lane + From - 1);
    Register OnTop = apply(G_SHL, Sign.Word, 31 - Sign.Start);
    return Field{apply(G_ASHR, OnTop, 31)}.atMost(To - InLane);
  }

  MachineIRBuilder B;
  MachineRegisterInfo &MRI;
  SmallPtrSet<MachineInstr *, 32> Moves;
};

struct ToyRepack : MachineFunctionPass {
  static inline char ID;
  ToyRepack() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "toy-repack"; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!MF.getProperties().hasProperty(
            MachineFunctionProperties::Property::FailedISel))
      Repacker(MF).run();
    return true;
  }
};

} // namespace

FunctionPass *llvm::createToyRepack() { return new ToyRepack; }
