#include "target/coverage/BlockFinder.h"

#include "support/compat/Triple.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

namespace iselfuzz {

struct BlockFinder::Tools {
  Tools(const Target &Backend, const Triple &Machine)
      : Registers(Backend.createMCRegInfo(tripleArgument(Machine))),
        Syntax(Backend.createMCAsmInfo(*Registers, tripleArgument(Machine),
                                       Options)),
        Processor(Backend.createMCSubtargetInfo(
            tripleArgument(Machine), "", Machine.isAArch64() ? "+all" : "")),
        Opcodes(Backend.createMCInstrInfo()),
        Context(Machine, Syntax.get(), Registers.get(), Processor.get()),
        Decoder(Backend.createMCDisassembler(*Processor, Context)),
        Flow(Backend.createMCInstrAnalysis(Opcodes.get())) {}

  /// Alignment, which follows a jump and is never run, or a trap, which must
  /// not pass for a breakpoint of ours.
  bool cannotStartBlock(const MCInst &Inst) const {
    StringRef Name = Opcodes->getName(Inst.getOpcode());
    return Name.starts_with("NOOP") ||
           is_contained<StringRef>({"NOP", "INT3", "BRK", "UDF"}, Name);
  }

  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Processor;
  std::unique_ptr<MCInstrInfo> Opcodes;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstrAnalysis> Flow;
};

BlockFinder::BlockFinder(std::unique_ptr<Tools> MC) : MC(std::move(MC)) {}
BlockFinder::BlockFinder(BlockFinder &&) noexcept = default;
BlockFinder::~BlockFinder() = default;

Expected<BlockFinder> BlockFinder::create(const Triple &Machine) {
  std::string Unused;
  const Target *Backend =
      TargetRegistry::lookupTarget(tripleArgument(Machine), Unused);
  auto MC = Backend ? std::make_unique<Tools>(*Backend, Machine) : nullptr;
  if (!MC || !MC->Decoder || !MC->Flow)
    return createStringError("LLVM has no disassembler for " + Machine.str());
  return BlockFinder(std::move(MC));
}

DecodedFunction BlockFinder::decode(ArrayRef<uint8_t> Code, uint64_t Address,
                                    uint64_t Callee) const {
  enum Mark : uint8_t { Instruction = 1, Leader = 2, Unfit = 4 };
  std::vector<uint8_t> Marks(Code.size() + 1);
  Marks[0] = Leader;
  DecodedFunction Found;
  for (uint64_t At = 0, Size = 0; At < Code.size(); At += Size) {
    MCInst Inst;
    if (MC->Decoder->getInstruction(Inst, Size, Code.drop_front(At),
                                    Address + At,
                                    nulls()) != MCDisassembler::Success)
      return {};
    Marks[At] |= Instruction | (MC->cannotStartBlock(Inst) ? Unfit : 0);
    bool Branches = MC->Flow->isBranch(Inst), Calls = MC->Flow->isCall(Inst);
    // This also finds the cases of a jump table, but for one that is fallen
    // into.
    if (Branches || MC->Flow->isReturn(Inst))
      Marks[At + Size] |= Leader;
    uint64_t Goal = 0;
    if ((!Branches && !Calls) ||
        !MC->Flow->evaluateBranch(Inst, Address + At, Size, Goal))
      continue;
    if (Goal - Address < Code.size())
      Marks[Goal - Address] |= Leader;
    else if (Calls && Goal == Callee)
      Found.Returns.push_back(Address + At + Size);
  }

  bool Due = false;
  for (auto [At, Here] : enumerate(ArrayRef(Marks).drop_back())) {
    if (Here == Leader)
      return {};
    Due |= (Here & Leader) != 0;
    if (Due && (Here & Instruction) && !(Here & Unfit)) {
      Found.Blocks.push_back(Address + At);
      Due = false;
    }
  }
  return Found;
}

} // namespace iselfuzz
