#include "target/coverage/RuleTable.h"

#include "llvm/Support/LEB128.h"

namespace iselfuzz {

/// A letter for each operand: its size in bytes, `u` for a ULEB128, or `*` for
/// a byte that counts the ULEB128s after it. Null if \p Kind is not known.
static const char *layoutOf(unsigned Kind) {
  switch (Kind) {
  case GIM_Reject:
  case GIR_Done:
  case GIR_EraseRootFromParent_Done:
  case GIR_RootConstrainSelectedInstOperands:
    return "";
  case GIM_CheckIsSafeToFold:
    return "1";
  case rulestep::GIM_CheckFeatures:
  case GIM_CheckSimplePredicate:
  case GIR_BuildRootMI:
  case GIR_DoneWithCustomAction:
    return "2";
  case GIM_Try:
  case GIR_Coverage:
    return "4";
  case rulestep::GIM_Try_CheckFeatures:
    return "42";
  case GIM_CheckHasNoUse:
  case GIM_CheckHasOneUse:
  case GIM_CheckIsBuildVectorAllOnes:
  case GIM_CheckIsBuildVectorAllZeros:
  case GIR_ConstrainSelectedInstOperands:
  case GIR_EraseFromParent:
  case GIR_RootToRootCopy:
    return "u";
  case GIR_MergeMemOperands:
    return "u*";
  case GIM_RootCheckType:
  case GIR_AddImm8:
  case GIR_MakeTempReg:
    return "u1";
  case GIR_AddCImm:
    return "u18";
  case GIM_CheckAPFloatImmPredicate:
  case GIM_CheckAPIntImmPredicate:
  case GIM_CheckCxxInsnPredicate:
  case GIM_CheckI64ImmPredicate:
  case GIM_CheckOpcode:
  case GIM_RootCheckRegBankForClass:
  case GIR_AddImplicitUse:
  case GIR_AddIntrinsicID:
  case GIR_BuildMI:
  case GIR_ComplexRenderer:
    return "u2";
  case GIM_CheckOpcodeIsEither:
  case GIR_AddImplicitDef:
  case GIR_AddRegister:
    return "u22";
  case GIM_SwitchOpcode:
    return "u224";
  case GIR_ComplexSubOperandRenderer:
    return "u2u";
  case GIR_ComplexSubOperandSubRegRenderer:
    return "u2u2";
  case GIM_MIFlags:
  case GIM_MIFlagsNot:
  case GIR_SetMIFlags:
  case GIR_UnsetMIFlags:
    return "u4";
  case GIR_AddImm:
  case GIR_BuildConstant:
    return "u8";
  case GIM_CheckAtomicOrdering:
  case GIM_CheckAtomicOrderingOrStrongerThan:
  case GIM_CheckAtomicOrderingWeakerThan:
  case GIM_CheckIsImm:
  case GIM_CheckIsMBB:
  case GIM_CheckNumOperands:
  case rulestep::GIM_CheckNumOperandsGE:
  case rulestep::GIM_CheckNumOperandsLE:
  case GIR_AddSimpleTempRegister:
  case GIR_CopyConstantAsSImm:
  case GIR_CopyFConstantAsFPImm:
  case GIR_CopyMIFlags:
  case GIR_SetImplicitDefDead:
    return "uu";
  case GIM_CheckMemoryAddressSpace:
    return "uu*";
  case GIM_CheckConstantInt8:
  case GIM_CheckMemoryAlignment:
  case GIM_CheckType:
  case GIM_RecordRegType:
    return "uu1";
  case GIM_CheckCmpPredicate:
  case GIM_CheckImmOperandPredicate:
  case GIM_CheckIntrinsicID:
  case rulestep::GIM_CheckLeafOperandPredicate:
  case GIM_CheckRegBankForClass:
  case GIR_AddTempRegister:
  case GIR_ConstrainOperandRC:
  case GIR_CustomRenderer:
  case GIR_MutateOpcode:
    return "uu2";
  case GIM_CheckComplexPattern:
  case GIR_AddTempSubRegister:
    return "uu22";
  case GIM_SwitchType:
  case rulestep::GIM_SwitchTypeShape:
    return "uu224";
  case GIM_CheckMemorySizeEqualTo:
    return "uu4";
  case GIM_CheckConstantInt:
  case GIM_CheckLiteralInt:
    return "uu8";
  case GIM_CheckMemorySizeEqualToLLT:
  case GIM_CheckMemorySizeGreaterThanLLT:
  case GIM_CheckMemorySizeLessThanLLT:
  case GIM_CheckPointerToAny:
  case GIM_RecordInsn:
  case GIM_RecordInsnIgnoreCopies:
  case GIM_RecordNamedOperand:
  case GIR_Copy:
  case rulestep::GIR_CopyRemaining:
  case GIR_ReplaceRegWithTempReg:
    return "uuu";
  case GIR_CopyOrAddZeroReg:
  case GIR_CopySubReg:
  case GIR_CustomOperandRenderer:
    return "uuu2";
  case rulestep::GIM_CheckAllSameOperand:
  case rulestep::GIM_CheckAllSameOperandIgnoreCopies:
  case GIM_CheckCanReplaceReg:
  case GIM_CheckIsSameOperand:
  case GIM_CheckIsSameOperandIgnoreCopies:
  case GIR_ReplaceReg:
    return "uuuu";
  default:
    return nullptr;
  }
}

namespace {
class RuleReader {
public:
  RuleReader(const uint8_t *Table, function_ref<void(RuleSteps)> Visit)
      : Table(Table), Visit(Visit) {}

  /// Reads from \p At up to the step that ends a rule or rejects a group, and
  /// returns where that step ends.
  std::optional<uint32_t> readBlock(uint32_t At);

private:
  uint64_t readNumber(uint32_t &At, char Letter) const;
  std::optional<RuleStep> readStep(uint32_t At) const;
  bool readUnder(const RuleStep &Condition, uint32_t At);
  bool readCases(const RuleStep &Switch);

  const uint8_t *Table;
  function_ref<void(RuleSteps)> Visit;
  SmallVector<RuleStep, 0> Steps;
};
} // namespace

uint64_t RuleReader::readNumber(uint32_t &At, char Letter) const {
  unsigned Size = Letter - '0';
  uint64_t Number = 0;
  if (Letter == 'u')
    Number = decodeULEB128(Table + At, &Size);
  else
    memcpy(&Number, Table + At, Size);
  At += Size;
  return Number;
}

std::optional<RuleStep> RuleReader::readStep(uint32_t At) const {
  RuleStep Step{Table[At], At, At + 1};
  const char *Layout = layoutOf(Step.Kind);
  if (!Layout)
    return std::nullopt;
  for (auto [Letter, Operand] : zip(StringRef(Layout), Step.Operands)) {
    Operand = readNumber(Step.End, Letter == '*' ? '1' : Letter);
    for (uint64_t Item = 0; Letter == '*' && Item < Operand; ++Item)
      readNumber(Step.End, 'u');
  }
  return Step;
}

bool RuleReader::readUnder(const RuleStep &Condition, uint32_t At) {
  Steps.push_back(Condition);
  bool IsRead = readBlock(At).has_value();
  Steps.pop_back();
  return IsRead;
}

bool RuleReader::readCases(const RuleStep &Switch) {
  const auto &Given = Switch.Operands;
  bool ByOpcode = Switch.Kind == GIM_SwitchOpcode;
  uint32_t Next = Switch.End;
  for (uint64_t Value : seq(Given[2 - ByOpcode], Given[3 - ByOpcode])) {
    RuleStep Check =
        ByOpcode ? RuleStep{GIM_CheckOpcode, 0, 0, {Given[0], Value}}
                 : RuleStep{GIM_CheckType, 0, 0, {Given[0], Given[1], Value}};
    if (uint32_t Case = readNumber(Next, '4'); Case && !readUnder(Check, Case))
      return false;
  }
  return true;
}

std::optional<uint32_t> RuleReader::readBlock(uint32_t At) {
  size_t Outer = Steps.size();
  while (std::optional<RuleStep> Step = readStep(At)) {
    switch (Step->Kind) {
    case GIM_Try:
    case rulestep::GIM_Try_CheckFeatures:
      if (!readUnder(*Step, Step->End))
        return std::nullopt;
      At = Step->Operands[0];
      break;
    case GIM_SwitchOpcode:
    case GIM_SwitchType:
    case rulestep::GIM_SwitchTypeShape:
      if (!readCases(*Step))
        return std::nullopt;
      At = Step->Operands[Step->Kind == GIM_SwitchOpcode ? 3 : 4];
      break;
    case GIR_Done:
    case GIR_DoneWithCustomAction:
    case GIR_EraseRootFromParent_Done:
      Steps.push_back(*Step);
      Visit(Steps);
      [[fallthrough]];
    case GIM_Reject:
      Steps.truncate(Outer);
      return Step->End;
    default:
      Steps.push_back(*Step);
      At = Step->End;
    }
  }
  return std::nullopt;
}

std::optional<size_t> forEachRule(const uint8_t *Table,
                                  function_ref<void(RuleSteps)> Visit) {
  return RuleReader(Table, Visit).readBlock(0);
}

std::optional<unsigned> featuresOf(RuleSteps Rule) {
  for (const RuleStep &Step : Rule)
    if (Step.Kind == rulestep::GIM_CheckFeatures)
      return Step.Operands[0];
    else if (Step.Kind == rulestep::GIM_Try_CheckFeatures)
      return Step.Operands[1];
  return std::nullopt;
}

std::optional<unsigned> combinerNumberOf(RuleSteps Rule) {
  for (const RuleStep &Step : Rule)
    if (Step.Kind == GIM_CheckSimplePredicate)
      return Step.Operands[0] - GICXXPred_Invalid - 1;
  return std::nullopt;
}

void writeStep(std::vector<uint8_t> &Code, unsigned Kind,
               ArrayRef<uint64_t> Operands) {
  Code.push_back(Kind);
  for (auto [Letter, Number] : zip_equal(StringRef(layoutOf(Kind)), Operands)) {
    uint8_t Bytes[16];
    memcpy(Bytes, &Number, sizeof(Number));
    unsigned Size = Letter == 'u' ? encodeULEB128(Number, Bytes) : Letter - '0';
    append_range(Code, ArrayRef(Bytes, Size));
  }
}

} // namespace iselfuzz
