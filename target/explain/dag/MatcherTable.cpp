// The table is a tree. A scope or a switch lists alternatives, each after its
// size, and the steps on the way from the root to a leaf are one pattern.

#include "target/explain/dag/MatcherTable.h"

#include "support/compat/MatcherSteps.h"

#include "llvm/Support/LEB128.h"

namespace iselfuzz {

using ISel = SelectionDAGISel;
using Check = PatternCheck;

namespace {

/// Where in the DAG a line of steps has got to.
struct Cursor {
  NodePath Here;
  /// The nodes that later steps refer to by number. Those of the DAG come
  /// first, and what a pattern makes itself is of no interest.
  SmallVector<NodePath, 8> Recorded;

  NodePath child(unsigned Number) const {
    NodePath Child = Here;
    Child.push_back(Number);
    return Child;
  }
};

using Bytes = std::vector<uint8_t>;
using Marker = function_ref<void(size_t Offset, Bytes &Steps)>;

class TableReader {
public:
  TableReader(const MatchAttempt &Attempt,
              function_ref<void(const TablePattern &)> Visit)
      : Selector(*Attempt.Selector), Table(Attempt.Table), Visit(Visit) {}

  Error readAll();
  Expected<Bytes> copyFor(unsigned Opcode, Marker Mark);

private:
  Error failure() const;
  bool isFork() const {
    return Step == ISel::OPC_Scope || Step == ISel::OPC_SwitchOpcode ||
           Step == ISel::OPC_SwitchType;
  }
  bool readStep(Cursor &At);
  void copyBranch(Cursor At, Marker Mark, Bytes &Copy);
  void copyAlternatives(const Cursor &At, Marker Mark, Bytes &Copy);
  void readBranch(Cursor At);
  void readAlternatives(const Cursor &At);
  bool readMove(Cursor &At);
  bool readCheck(const Cursor &At);
  bool readTypeCheck(const Cursor &At);
  bool readBackendCheck(const Cursor &At);
  bool skipOperand();
  void readInstruction();

  /// Most steps have a row of opcodes, one for each small operand. These say
  /// whether the step is in such a row, and then set Number to that operand.
  bool inRow(unsigned First, unsigned Last);
  /// The opcode \p General has the operand in a byte, and the row follows it.
  bool inRowAfter(unsigned General);

  uint8_t byte();
  unsigned twoBytes();
  uint64_t number();
  int64_t signedNumber();
  unsigned type() { return matcher::HasWideTypes ? number() : byte(); }
  unsigned typeByMode(unsigned Index) {
    return matcher::typeByMode(Selector, Index).SimpleTy;
  }
  NodePath recorded(const Cursor &At, unsigned Slot);
  void fail() { FailedAt = FailedAt.value_or(Next); }

  Check &add(Check::Kind What, NodePath Path, int64_t Value = 0) {
    return Pattern.Checks.emplace_back(Check{What, std::move(Path), Value});
  }

  const SelectionDAGISel &Selector;
  ArrayRef<uint8_t> Table;
  function_ref<void(const TablePattern &)> Visit;
  size_t Next = 0;
  std::optional<size_t> FailedAt;
  unsigned Step = 0, Number = 0;
  TablePattern Pattern;
};

} // namespace

uint8_t TableReader::byte() {
  if (Next < Table.size())
    return Table[Next++];
  fail();
  return 0;
}

unsigned TableReader::twoBytes() {
  unsigned Low = byte();
  return Low | byte() << 8;
}

uint64_t TableReader::number() {
  uint64_t Value = 0;
  for (unsigned Shift = 0; Shift < 64; Shift += 7) {
    uint64_t Part = byte();
    Value |= (Part & 127) << Shift;
    if (Part < 128)
      return Value;
  }
  fail();
  return 0;
}

int64_t TableReader::signedNumber() {
  size_t Start = Next;
  uint64_t Bits = number();
  if (matcher::HasSignedLEB)
    return SignExtend64(Bits, std::clamp<size_t>(7 * (Next - Start), 1, 64));
  if (Bits == 1)
    return std::numeric_limits<int64_t>::min();
  return Bits & 1 ? -(Bits >> 1) : Bits >> 1;
}

NodePath TableReader::recorded(const Cursor &At, unsigned Slot) {
  if (Slot < At.Recorded.size())
    return At.Recorded[Slot];
  fail();
  return {};
}

bool TableReader::inRow(unsigned First, unsigned Last) {
  Number = Step - First;
  return First <= Step && Step <= Last;
}

bool TableReader::inRowAfter(unsigned General) {
  constexpr unsigned RowLength = 8;
  if (Step != General)
    return inRow(General + 1, General + RowLength);
  Number = byte();
  return true;
}

bool TableReader::readMove(Cursor &At) {
  auto Down = [&] {
    At.Here.push_back(Number);
    add(Check::Exists, At.Here);
  };
  auto Up = [&] { At.Here.empty() ? fail() : At.Here.pop_back(); };
  if (Step == ISel::OPC_RecordNode) {
    At.Recorded.push_back(At.Here);
  } else if (inRow(ISel::OPC_RecordChild0, ISel::OPC_RecordChild7)) {
    At.Recorded.push_back(add(Check::Exists, At.child(Number)).Path);
  } else if (inRowAfter(ISel::OPC_MoveChild)) {
    Down();
  } else if (inRowAfter(ISel::OPC_MoveSibling)) {
    Up();
    Down();
  } else if (Step == ISel::OPC_MoveParent) {
    Up();
  } else {
    // The rest of these hand memory operands and glue to the instruction.
    return inRow(ISel::OPC_RecordMemRef, ISel::OPC_MoveChild - 1);
  }
  return true;
}

bool TableReader::readTypeCheck(const Cursor &At) {
  if (Step == ISel::OPC_CheckType) {
    add(Check::Type, At.Here, type());
  } else if (inRow(ISel::OPC_CheckTypeI32, ISel::OPC_CheckTypeI64)) {
    add(Check::Type, At.Here, Number ? MVT::i64 : MVT::i32);
  } else if (Step == ISel::OPC_CheckTypeRes) {
    uint8_t Result = byte();
    add(Check::Type, At.Here, type()).Result = Result;
  } else if (inRow(ISel::OPC_CheckChild0Type, ISel::OPC_CheckChild7Type)) {
    add(Check::Type, At.child(Number), type());
  } else if (inRow(ISel::OPC_CheckChild0TypeI32,
                   ISel::OPC_CheckChild7TypeI32)) {
    add(Check::Type, At.child(Number), MVT::i32);
  } else if (inRow(ISel::OPC_CheckChild0TypeI64,
                   ISel::OPC_CheckChild7TypeI64)) {
    add(Check::Type, At.child(Number), MVT::i64);
  } else if (inRow(matcher::CheckTypeByHwMode, matcher::CheckTypeByHwMode0)) {
    add(Check::Type, At.Here, typeByMode(Number ? 0 : byte()));
  } else if (Step == matcher::CheckTypeResByHwMode) {
    uint8_t Result = byte();
    add(Check::Type, At.Here, typeByMode(byte())).Result = Result;
  } else if (inRow(matcher::CheckChild0TypeByHwMode,
                   matcher::CheckChild7TypeByHwMode)) {
    add(Check::Type, At.child(Number), typeByMode(byte()));
  } else if (inRow(matcher::CheckChild0TypeByHwMode0,
                   matcher::CheckChild7TypeByHwMode0)) {
    add(Check::Type, At.child(Number), typeByMode(0));
  } else {
    return false;
  }
  return true;
}

bool TableReader::readBackendCheck(const Cursor &At) {
  if (inRowAfter(ISel::OPC_CheckPatternPredicate)) {
    add(Check::Subtarget, {}, Number);
  } else if (Step == ISel::OPC_CheckPatternPredicateTwoByte) {
    add(Check::Subtarget, {}, twoBytes());
  } else if (Step == ISel::OPC_CheckPredicateWithOperands) {
    Check &Call = add(Check::NodePredicate, At.Here);
    for (unsigned Count = byte(); Count; --Count)
      Call.Others.push_back(recorded(At, byte()));
    Call.Value = byte();
  } else if (inRowAfter(ISel::OPC_CheckPredicate)) {
    add(Check::NodePredicate, At.Here, Number);
  } else if (inRowAfter(ISel::OPC_CheckComplexPat)) {
    add(Check::ComplexPattern, recorded(At, byte()), Number);
  } else {
    return false;
  }
  return true;
}

bool TableReader::readCheck(const Cursor &At) {
  if (Step == ISel::OPC_CheckOpcode)
    add(Check::Opcode, At.Here, twoBytes());
  else if (Step == ISel::OPC_CheckSame)
    add(Check::Same, At.Here).Others = {recorded(At, byte())};
  else if (inRow(ISel::OPC_CheckChild0Same, ISel::OPC_CheckChild3Same))
    add(Check::Same, At.child(Number)).Others = {recorded(At, byte())};
  else if (Step == ISel::OPC_CheckInteger)
    add(Check::Integer, At.Here, signedNumber());
  else if (inRow(ISel::OPC_CheckChild0Integer, ISel::OPC_CheckChild4Integer))
    add(Check::Integer, At.child(Number), signedNumber());
  else if (Step == ISel::OPC_CheckCondCode)
    add(Check::CondCode, At.Here, byte());
  else if (Step == ISel::OPC_CheckChild2CondCode)
    add(Check::CondCode, At.child(2), byte());
  else if (Step == ISel::OPC_CheckValueType)
    add(Check::TypeOperand, At.Here, type());
  else if (inRow(ISel::OPC_CheckAndImm, ISel::OPC_CheckOrImm))
    add(Number ? Check::OrMask : Check::AndMask, At.Here, number());
  else if (inRow(ISel::OPC_CheckImmAllOnesV, ISel::OPC_CheckImmAllZerosV))
    add(Number ? Check::AllZeros : Check::AllOnes, At.Here);
  else if (Step == ISel::OPC_CheckFoldableChainNode)
    add(Check::Foldable, At.Here);
  else
    return readTypeCheck(At) || readBackendCheck(At);
  return true;
}

/// Skips a step that prepares an operand of an instruction.
bool TableReader::skipOperand() {
  if (inRow(ISel::OPC_EmitInteger, ISel::OPC_EmitRegister - 1)) {
    if (Step == ISel::OPC_EmitInteger || Step == matcher::EmitStringInteger)
      type();
    Next += Step == matcher::EmitIntegerByHwMode;
    number();
  } else if (inRow(ISel::OPC_EmitRegister, ISel::OPC_EmitConvertToTarget - 1)) {
    if (Step == ISel::OPC_EmitRegister || Step == ISel::OPC_EmitRegister2)
      type();
    Next += Step == matcher::EmitRegisterByHwMode ||
            Step == matcher::EmitRegisterByHwMode2;
    Next += Step >= ISel::OPC_EmitRegister2 ? 2 : 1;
  } else if (Step == ISel::OPC_EmitMergeInputChains) {
    unsigned Chains = byte();
    Next += Chains;
  } else if (inRowAfter(ISel::OPC_EmitCopyToReg)) {
    Next += 1;
  } else if (Step == ISel::OPC_EmitCopyToRegTwoByte) {
    Next += 3;
  } else if (Step == ISel::OPC_EmitNodeXForm) {
    Next += 2;
  } else if (Step == ISel::OPC_Coverage) {
    Next += matcher::HasWideTypes ? 4 : 2;
  } else {
    return inRowAfter(ISel::OPC_EmitConvertToTarget) ||
           inRow(ISel::OPC_EmitMergeInputChains1_0,
                 ISel::OPC_EmitMergeInputChains1_2);
  }
  return true;
}

void TableReader::readInstruction() {
  // Each row ends with the form for two results. It may lack the one for none.
  static constexpr unsigned RowEnds[] = {ISel::OPC_EmitNode2,
                                         ISel::OPC_EmitNode2None,
                                         ISel::OPC_EmitNode2Chain,
                                         ISel::OPC_MorphNodeTo2,
                                         ISel::OPC_MorphNodeTo2None,
                                         ISel::OPC_MorphNodeTo2Chain,
                                         ISel::OPC_MorphNodeTo2GlueInput,
                                         ISel::OPC_MorphNodeTo2GlueOutput};
  unsigned RowEnd = *lower_bound(RowEnds, Step);
  Pattern.Instructions.push_back(twoBytes());
  bool HasFlags =
      RowEnd == ISel::OPC_EmitNode2 || RowEnd == ISel::OPC_MorphNodeTo2;
  Next += HasFlags;
  bool ByMode =
      Step == matcher::EmitNodeByHwMode || Step == matcher::MorphNodeToByHwMode;
  bool HasCount =
      ByMode || Step == ISel::OPC_EmitNode || Step == ISel::OPC_MorphNodeTo;
  Pattern.Results = HasCount ? byte() : 2 - (RowEnd - Step);
  for (unsigned Result = 0; Result < Pattern.Results; ++Result)
    ByMode ? byte() : type();
  unsigned Operands = byte();
  for (unsigned Left = matcher::HasOperandLists ? std::min(Operands, 1U)
                                                : Operands;
       Left; --Left)
    number();
}

void TableReader::readAlternatives(const Cursor &At) {
  unsigned Switch = Step;
  size_t Checks = Pattern.Checks.size();
  size_t Instructions = Pattern.Instructions.size();
  for (uint64_t Size = number(); Size && !FailedAt; Size = number()) {
    if (Switch == ISel::OPC_SwitchOpcode)
      add(Check::Opcode, At.Here, twoBytes());
    else if (Switch == ISel::OPC_SwitchType)
      add(Check::Type, At.Here, type());
    size_t End = Next + Size;
    readBranch(At);
    if (Next != End)
      fail();
    Pattern.Checks.resize(Checks);
    Pattern.Instructions.resize(Instructions);
  }
}

/// Reads the operands of Step. Returns whether it is a pattern's last.
bool TableReader::readStep(Cursor &At) {
  if (inRow(ISel::OPC_EmitNode, ISel::OPC_CompleteMatch - 1)) {
    readInstruction();
    return Step >= ISel::OPC_MorphNodeTo;
  }
  if (Step == ISel::OPC_CompleteMatch) {
    Pattern.Results = byte();
    for (unsigned Result = 0; Result < Pattern.Results; ++Result)
      number();
    return true;
  }
  if (!readMove(At) && !readCheck(At) && !skipOperand())
    fail();
  return false;
}

void TableReader::readBranch(Cursor At) {
  do {
    Pattern.Offset = Next;
    Step = byte();
    if (isFork())
      return readAlternatives(At);
  } while (!readStep(At) && !FailedAt);
  if (!FailedAt)
    Visit(Pattern);
}

void TableReader::copyAlternatives(const Cursor &At, Marker Mark, Bytes &Copy) {
  unsigned Switch = Step;
  Copy.push_back(Switch);
  for (uint64_t Size = number(); Size && !FailedAt; Size = number()) {
    size_t LabelAt = Next;
    if (Switch == ISel::OPC_SwitchOpcode)
      twoBytes();
    else if (Switch == ISel::OPC_SwitchType)
      type();
    ArrayRef Label = Table.slice(LabelAt, Next - LabelAt);
    size_t End = Next + Size;
    Bytes Branch;
    copyBranch(At, Mark, Branch);
    if (Next != End)
      fail();
    uint8_t NewSize[10];
    append_range(Copy,
                 ArrayRef(NewSize, encodeULEB128(Branch.size(), NewSize)));
    append_range(Copy, Label);
    append_range(Copy, Branch);
    Pattern.Checks.clear();
  }
  Copy.push_back(0);
}

void TableReader::copyBranch(Cursor At, Marker Mark, Bytes &Copy) {
  for (bool IsLast = false; !IsLast && !FailedAt;) {
    size_t Start = Next;
    Step = byte();
    if (isFork())
      return copyAlternatives(At, Mark, Copy);
    IsLast = readStep(At);
    if (IsLast)
      Mark(Start, Copy);
    append_range(Copy, Table.take_front(Next).drop_front(Start));
  }
}

Expected<Bytes> TableReader::copyFor(unsigned Opcode, Marker Mark) {
  if (Table.size() <= 1)
    return Bytes();
  if (Table.front() == ISel::OPC_SwitchOpcode)
    for (Next = 1; !FailedAt;) {
      uint64_t Size = number();
      if (!Size)
        return Bytes();
      if (twoBytes() == Opcode)
        break;
      Next += Size;
    }
  // LLVM keeps an index of a table that starts with a switch.
  Bytes Copy = {ISel::OPC_CheckOpcode, static_cast<uint8_t>(Opcode),
                static_cast<uint8_t>(Opcode >> 8)};
  copyBranch({}, Mark, Copy);
  if (FailedAt)
    return failure();
  return Copy;
}

Error TableReader::failure() const {
  return createStringError("the matcher table is not understood at byte " +
                           Twine(FailedAt.value_or(Next)));
}

Error TableReader::readAll() {
  // A backend without patterns has no tree.
  if (Table.size() > 1)
    readBranch({});
  if (!FailedAt && ((matcher::EndsInZero && byte() != 0) ||
                    (Table.size() > 1 && Next != Table.size())))
    fail();
  return FailedAt ? failure() : Error::success();
}

Error forEachPattern(const MatchAttempt &Attempt,
                     function_ref<void(const TablePattern &)> Visit) {
  return TableReader(Attempt, Visit).readAll();
}

Expected<Bytes> markedPatterns(const MatchAttempt &Attempt, Marker Mark) {
  return TableReader(Attempt, {}).copyFor(Attempt.Node->getOpcode(), Mark);
}

} // namespace iselfuzz
