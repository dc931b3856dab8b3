// GlobalISel: the calling convention that Toy.h describes.

#include "Toy.h"
#include "ToyCasts.h"

#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

using ArgInfo = CallLowering::ArgInfo;

static constexpr LLT S32 = LLT::scalar(32), P0 = LLT::pointer(0, 32);

/// A lane of \p Ty, padded to whole words.
static LLT paddedLane(LLT Ty) {
  return LLT::scalar(alignTo(Ty.getScalarSizeInBits(), 32));
}

static SmallVector<Register> cutIntoWords(MachineIRBuilder &B,
                                          ArrayRef<ArgInfo> Args) {
  SmallVector<Register> Words;
  for (const ArgInfo &Arg : Args)
    for (Register Value : Arg.Regs) {
      LLT Ty = B.getMRI()->getType(Value);
      unsigned Extend = Arg.Flags[0].isSExt() ? Toy::G_SEXT : Toy::G_ZEXT;
      for (Register Lane : splitInto(B, Ty.getScalarType(), Value)) {
        auto Padded =
            B.buildExtOrTrunc(Extend, paddedLane(Ty), castToInteger(B, Lane));
        Words.append(splitInto(B, S32, Padded.getReg(0)));
      }
    }
  return Words;
}

static void joinFromWords(MachineIRBuilder &B, ArrayRef<Register> Values,
                          function_ref<Register()> NextWord) {
  MachineRegisterInfo &MRI = *B.getMRI();
  for (Register Value : Values) {
    LLT Ty = MRI.getType(Value);
    SmallVector<Register> Lanes(Ty.isVector() ? Ty.getNumElements() : 1);
    for (Register &Lane : Lanes) {
      SmallVector<Register> Words(paddedLane(Ty).getSizeInBits() / 32);
      std::generate(Words.begin(), Words.end(), NextWord);
      Lane = Ty.isVector()
                 ? MRI.createGenericVirtualRegister(Ty.getScalarType())
                 : Value;
      castFromInteger(B, Lane, joinInto(B, paddedLane(Ty), Words));
    }
    if (Ty.isVector())
      B.buildBuildVector(Value, Lanes);
  }
}

/// Inserts a call or a return, after the copies into the passing registers.
static void passInRegisters(MachineIRBuilder &B, MachineInstrBuilder &User,
                            ArrayRef<Register> Words) {
  for (auto [Reg, Word] : zip(ToyPassingRegs, Words)) {
    B.buildCopy(Register(Reg), Word);
    User.addUse(Reg, RegState::Implicit);
  }
  B.insertInstr(User);
}

static void copyByVal(MachineIRBuilder &B, const Argument &Parameter,
                      Register Copy, Register Original) {
  MachineFunction &MF = B.getMF();
  Type *Ty = Parameter.getParamByValType();
  uint64_t Size = B.getDataLayout().getTypeAllocSize(Ty);
  Align Alignment = B.getDataLayout().getValueOrABITypeAlignment(
      Parameter.getParamAlign(), Ty);
  B.buildFrameIndex(
      Copy, MF.getFrameInfo().CreateStackObject(Size, Alignment, false));
  auto Access = [&](MachineMemOperand::Flags Kind) {
    return MF.getMachineMemOperand(MachinePointerInfo(), Kind, Size, Align(1));
  };
  B.buildMemCpy(Copy, Original, B.buildConstant(S32, Size),
                *Access(MachineMemOperand::MOStore),
                *Access(MachineMemOperand::MOLoad));
}

namespace {

struct ToyCallLowering : CallLowering {
  using CallLowering::CallLowering;

  bool canLowerReturn(MachineFunction &, CallingConv::ID,
                      SmallVectorImpl<BaseArgInfo> &Words,
                      bool) const override {
    return Words.size() <= ToyNumPassingRegs;
  }

  bool lowerFormalArguments(MachineIRBuilder &B, const Function &F,
                            ArrayRef<ArrayRef<Register>> Parameters,
                            FunctionLoweringInfo &FLI) const override {
    MachineFunction &MF = B.getMF();
    unsigned NumWords = 0;
    auto NextWord = [&]() -> Register {
      unsigned I = NumWords++;
      if (I < ToyNumPassingRegs) {
        B.getMBB().addLiveIn(ToyPassingRegs[I]);
        return B.buildCopy(S32, Register(ToyPassingRegs[I])).getReg(0);
      }
      int Slot =
          MF.getFrameInfo().CreateFixedObject(4, toyStackOffset(I), true);
      return B
          .buildLoad(S32, B.buildFrameIndex(P0, Slot),
                     MachinePointerInfo::getFixedStack(MF, Slot), Align(4))
          .getReg(0);
    };
    if (!FLI.CanLowerReturn) {
      FLI.DemoteRegister = B.getMRI()->createGenericVirtualRegister(P0);
      joinFromWords(B, FLI.DemoteRegister, NextWord);
    }
    SmallVector<std::tuple<const Argument *, Register, Register>> ByVal;
    for (auto [Parameter, Values] : zip(F.args(), Parameters)) {
      if (!Parameter.hasByValAttr()) {
        joinFromWords(B, Values, NextWord);
        continue;
      }
      Register Original = B.getMRI()->cloneVirtualRegister(Values[0]);
      joinFromWords(B, Original, NextWord);
      ByVal.emplace_back(&Parameter, Values[0], Original);
    }
    // A copy is a call, so it must wait until all registers are read.
    for (auto [Parameter, Copy, Original] : ByVal)
      copyByVal(B, *Parameter, Copy, Original);
    return true;
  }

  bool lowerReturn(MachineIRBuilder &B, const Value *Result,
                   ArrayRef<Register> Values,
                   FunctionLoweringInfo &FLI) const override {
    SmallVector<Register> Words;
    if (!FLI.CanLowerReturn) {
      insertSRetStores(B, Result->getType(), Values, FLI.DemoteRegister);
    } else if (!Values.empty()) {
      ArgInfo Returned(Values, *Result, 0);
      setArgFlags(Returned, AttributeList::ReturnIndex, B.getDataLayout(),
                  B.getMF().getFunction());
      Words = cutIntoWords(B, Returned);
    }
    MachineInstrBuilder Return = B.buildInstrNoInsert(Toy::RET);
    passInRegisters(B, Return, Words);
    return true;
  }

  bool lowerCall(MachineIRBuilder &B, CallLoweringInfo &Info) const override {
    MachineFunction &MF = B.getMF();
    SmallVector<Register> Words = cutIntoWords(B, Info.OrigArgs);
    Register Callee = B.getMRI()->createVirtualRegister(&Toy::GPRRegClass);
    if (Info.Callee.isReg())
      B.buildCopy(Callee, Info.Callee.getReg());
    else
      B.buildInstr(Toy::LI).addDef(Callee).add(Info.Callee);

    unsigned StackSize = toyStackSize(Words.size());
    B.buildInstr(Toy::ADJCALLSTACKDOWN).addImm(StackSize).addImm(0);
    for (unsigned I = ToyNumPassingRegs; I < Words.size(); ++I) {
      auto Place = B.buildPtrAdd(P0, B.buildCopy(P0, Register(Toy::SP)),
                                 B.buildConstant(S32, toyStackOffset(I)));
      B.buildStore(Words[I], Place,
                   MachinePointerInfo::getStack(MF, toyStackOffset(I)),
                   Align(4));
    }
    MachineInstrBuilder Call = B.buildInstrNoInsert(Toy::CALL);
    Call.addUse(Callee).addRegMask(
        MF.getSubtarget().getRegisterInfo()->getCallPreservedMask(
            MF, Info.CallConv));
    passInRegisters(B, Call, Words);
    B.buildInstr(Toy::ADJCALLSTACKUP).addImm(StackSize).addImm(0);

    const MCPhysReg *Next = ToyPassingRegs;
    if (!Info.CanLowerReturn)
      insertSRetLoads(B, Info.OrigRet.Ty, Info.OrigRet.Regs,
                      Info.DemoteRegister, Info.DemoteStackIndex);
    else if (!Info.OrigRet.Ty->isVoidTy())
      joinFromWords(B, Info.OrigRet.Regs, [&] {
        Call.addDef(*Next, RegState::Implicit);
        return B.buildCopy(S32, Register(*Next++)).getReg(0);
      });
    return true;
  }
};

} // namespace

std::unique_ptr<CallLowering>
llvm::createToyCallLowering(const ToySubtarget &STI) {
  return std::make_unique<ToyCallLowering>(STI.getTargetLowering());
}
