#include "target/coverage/BlockFinder.h"

#include "support/compat/MC.h"
#include "support/compat/Triple.h"

namespace iselfuzz {

BlockFinder::BlockFinder(const Target &Backend, const Triple &Machine)
    : Registers(Backend.createMCRegInfo(registryTriple(Machine))),
      Syntax(Backend.createMCAsmInfo(*Registers, registryTriple(Machine),
                                     Options)),
      Processor(Backend.createMCSubtargetInfo(
          registryTriple(Machine), "", Machine.isAArch64() ? "+all" : "")),
      Opcodes(Backend.createMCInstrInfo()),
      Context(Machine, contextArgument(*Syntax), contextArgument(*Registers),
              contextArgument(*Processor)),
      Decoder(Backend.createMCDisassembler(*Processor, Context)),
      Flow(Backend.createMCInstrAnalysis(Opcodes.get())) {}

Expected<std::unique_ptr<BlockFinder>>
BlockFinder::create(const Triple &Machine) {
  std::string Unused;
  const Target *Backend =
      TargetRegistry::lookupTarget(registryTriple(Machine), Unused);
  std::unique_ptr<BlockFinder> Made(Backend ? new BlockFinder(*Backend, Machine)
                                            : nullptr);
  if (!Made || !Made->Decoder || !Made->Flow)
    return createStringError("LLVM has no disassembler for " + Machine.str());
  return Made;
}

/// Alignment, which follows a jump and is never run, or a trap, which must not
/// pass for a breakpoint of ours.
static bool cannotStartBlock(StringRef Opcode) {
  return Opcode.starts_with("NOOP") ||
         is_contained<StringRef>({"NOP", "INT3", "BRK", "UDF"}, Opcode);
}

/// On x86-64. A constant of 64 bits is moved to a register first.
static bool comparesWithImmediate(StringRef Opcode) {
  return Opcode == "MOV64ri" ||
         ((Opcode.starts_with("CMP") || Opcode.starts_with("AND")) &&
          Opcode.contains('i'));
}

DecodedFunction BlockFinder::decode(ArrayRef<uint8_t> Code, uint64_t Address,
                                    uint64_t Callee) const {
  enum Mark : uint8_t { Instruction = 1, Leader = 2, Unfit = 4 };
  std::vector<uint8_t> Marks(Code.size() + 1);
  Marks[0] = Leader;
  DecodedFunction Found;
  for (uint64_t At = 0, Size = 0; At < Code.size(); At += Size) {
    MCInst Inst;
    if (Decoder->getInstruction(Inst, Size, Code.drop_front(At), Address + At,
                                nulls()) != MCDisassembler::Success)
      return {};
    StringRef Opcode = Opcodes->getName(Inst.getOpcode());
    Marks[At] |= Instruction | (cannotStartBlock(Opcode) ? Unfit : 0);
    if (comparesWithImmediate(Opcode) && std::prev(Inst.end())->isImm())
      Found.Constants.push_back(std::prev(Inst.end())->getImm());
    bool Branches = Flow->isBranch(Inst), Calls = Flow->isCall(Inst);
    // This also finds the cases of a jump table, but for one that is fallen
    // into.
    if (Branches || Flow->isReturn(Inst))
      Marks[At + Size] |= Leader;
    uint64_t Goal = 0;
    if ((!Branches && !Calls) ||
        !Flow->evaluateBranch(Inst, Address + At, Size, Goal))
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
