// Prints assembly text. Toy has no encoding, so there are no object files.

#include "Toy.h"

#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

#define GET_REGINFO_MC_DESC
#include "ToyGenRegisterInfo.inc"
#define GET_INSTRINFO_MC_DESC
#include "ToyGenInstrInfo.inc"

using namespace llvm;

namespace {

/// Keeps to the few directives that the simulator reads.
struct ToyAsmInfo : MCAsmInfoELF {
  ToyAsmInfo(const Triple &, [[maybe_unused]] const MCTargetOptions &Options)
      : MCAsmInfoELF(SINCE_LLVM_23(Options)) {
    AsciiDirective = AscizDirective = Data64bitsDirective = nullptr;
    HasDotTypeDotSizeDirective = HasSingleParameterDotFile = false;
  }
};

struct ToyInstPrinter : MCInstPrinter {
  using MCInstPrinter::MCInstPrinter;

  void printInst(const MCInst *MI, uint64_t Address, StringRef,
                 const MCSubtargetInfo &, raw_ostream &OS) override {
    printInstruction(MI, Address, OS);
  }

  void printOperand(const MCInst *MI, unsigned Index, raw_ostream &OS) {
    const MCOperand &Operand = MI->getOperand(Index);
    if (Operand.isReg())
      OS << getRegisterName(Operand.getReg());
    else if (Operand.isImm())
      OS << Operand.getImm();
    else
      cast<MCSymbolRefExpr>(Operand.getExpr())->getSymbol().print(OS, &MAI);
  }

  // TableGen writes these.
#if LLVM_VERSION_MAJOR >= 20
  std::pair<const char *, uint64_t> getMnemonic(const MCInst &) const override;
#else
  std::pair<const char *, uint64_t> getMnemonic(const MCInst *) override;
#endif
  void printInstruction(const MCInst *, uint64_t, raw_ostream &);
  static const char *getRegisterName(MCRegister);
};

#include "ToyGenAsmWriter.inc"

struct ToyAsmPrinter : AsmPrinter {
  ToyAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer)) {}

  MCSymbol *symbolOf(const MachineOperand &Operand) const {
    if (Operand.isMBB())
      return Operand.getMBB()->getSymbol();
    if (Operand.isCPI())
      return GetCPISymbol(Operand.getIndex());
    if (Operand.isSymbol())
      return GetExternalSymbolSymbol(Operand.getSymbolName());
    return getSymbol(Operand.getGlobal());
  }

  void emitInstruction(const MachineInstr *MI) override {
    MCInst Lowered;
    Lowered.setOpcode(MI->getOpcode());
    for (const MachineOperand &Operand : MI->explicit_operands()) {
      if (Operand.isReg())
        Lowered.addOperand(MCOperand::createReg(Operand.getReg()));
      else if (Operand.isImm())
        Lowered.addOperand(MCOperand::createImm(Operand.getImm()));
      else if (!Operand.isRegMask())
        Lowered.addOperand(MCOperand::createExpr(
            MCSymbolRefExpr::create(symbolOf(Operand), OutContext)));
    }
    EmitToStreamer(*OutStreamer, Lowered);
  }
};

} // namespace

extern "C" void LLVMInitializeToyTargetMC() {
  Target &Toy = getTheToyTarget();
  RegisterMCAsmInfo<ToyAsmInfo> Syntax(Toy);
  TargetRegistry::RegisterMCInstrInfo(Toy, [] {
    auto *Info = new MCInstrInfo;
    InitToyMCInstrInfo(Info);
    return Info;
  });
  TargetRegistry::RegisterMCRegInfo(Toy, [](const Triple &) {
    auto *Info = new MCRegisterInfo;
    InitToyMCRegisterInfo(Info, /*RA=*/0);
    return Info;
  });
  TargetRegistry::RegisterMCInstPrinter(
      Toy,
      [](const Triple &, unsigned, const MCAsmInfo &MAI, const MCInstrInfo &MII,
         const MCRegisterInfo &MRI) -> MCInstPrinter * {
        return new ToyInstPrinter(MAI, MII, MRI);
      });
}

extern "C" void LLVMInitializeToyAsmPrinter() {
  RegisterAsmPrinter<ToyAsmPrinter> Printer(getTheToyTarget());
}
