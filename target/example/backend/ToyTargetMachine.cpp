// The target machine, its subtarget and its passes.

#include "Toy.h"

#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/RegBankSelect.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/MC/TargetRegistry.h"

#define DEBUG_TYPE "toy-subtarget"
#define GET_SUBTARGETINFO_ENUM
#define GET_SUBTARGETINFO_MC_DESC
#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "ToyGenSubtargetInfo.inc"

using namespace llvm;

ToySubtarget::ToySubtarget(const TargetMachine &TM, StringRef Features)
    : ToyGenSubtargetInfo(TM.getTargetTriple(), "generic", "generic", Features),
      Instructions(*this, Registers), Lowering(TM, *this) {
  ParseSubtargetFeatures("generic", "generic", Features);
  Calls = createToyCallLowering(*this);
  Rules = createToyLegalizerInfo(*this);
  Banks = createToyRegisterBankInfo(*this);
  Selector = createToyInstructionSelector(*this);
}

#if LLVM_VERSION_MAJOR >= 22
/// LLVM assumes no runtime library on an architecture that it does not know.
/// The simulator has these three functions built in.
void ToySubtarget::initLibcallLoweringInfo(LibcallLoweringInfo &Info) const {
  Info.setLibcallImpl(RTLIB::MEMCPY, RTLIB::impl_memcpy);
  Info.setLibcallImpl(RTLIB::MEMMOVE, RTLIB::impl_memmove);
  Info.setLibcallImpl(RTLIB::MEMSET, RTLIB::impl_memset);
}
#endif

namespace {

struct ToyPassConfig : TargetPassConfig {
  ToyPassConfig(CodeGenTargetMachineImpl &TM, PassManagerBase &PM)
      : TargetPassConfig(TM, PM) {
    // It would need insertBranch and its kin.
    disablePass(&BranchFolderPassID);
  }

  bool addInstSelector() override { return add(createToyDAGToDAGISel(*TM)); }

  bool addIRTranslator() override {
    return add(new IRTranslator(getOptLevel()));
  }
  bool addLegalizeMachineIR() override { return add(new Legalizer); }
  void addPreRegBankSelect() override { add(createToyRepack()); }
  bool addRegBankSelect() override { return add(new RegBankSelect); }
  bool addGlobalInstructionSelect() override {
    return add(new InstructionSelect(getOptLevel()));
  }

  /// The hooks return false for success.
  bool add(Pass *P) {
    addPass(P);
    return false;
  }
};

struct ToyTargetMachine : CodeGenTargetMachineImpl {
  ToyTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                   StringRef Features, const TargetOptions &Options,
                   std::optional<Reloc::Model>, std::optional<CodeModel::Model>,
                   CodeGenOptLevel Level, bool)
      : CodeGenTargetMachineImpl(T, "e-m:e-p:32:32-p1:32:32-n32-S128", TT, CPU,
                                 Features, Options, Reloc::Static,
                                 CodeModel::Small, Level),
        Subtarget(*this, Features) {
    initAsmInfo();
  }

  const ToySubtarget *getSubtargetImpl(const Function &) const override {
    return &Subtarget;
  }
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override {
    return new ToyPassConfig(*this, PM);
  }
  TargetLoweringObjectFile *getObjFileLowering() const override {
    return &Sections;
  }
  bool isNoopAddrSpaceCast(unsigned, unsigned) const override { return true; }

  ToySubtarget Subtarget;
  mutable TargetLoweringObjectFileELF Sections;
};

} // namespace

Target &llvm::getTheToyTarget() {
  static Target TheToyTarget;
  return TheToyTarget;
}

/// llvm::Triple does not know "toy", so the target is found by this name.
extern "C" void LLVMInitializeToyTargetInfo() {
  RegisterTarget<>(getTheToyTarget(), "toy", "A 32-bit toy machine", "Toy");
}

extern "C" void LLVMInitializeToyTarget() {
  RegisterTargetMachine<ToyTargetMachine> Machine(getTheToyTarget());
  RegisterMCSubtargetInfoFn Processors(
      getTheToyTarget(), [](const Triple &TT, StringRef CPU, StringRef FS) {
        return createToyMCSubtargetInfoImpl(TT, CPU, CPU, FS);
      });
}
