#include "target/ops/Operation.h"

#include "target/versions/Spelling.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

ArrayRef<StringRef> opcodeNames() {
  static constexpr StringRef Names[] = {
#undef HANDLE_TARGET_OPCODE
#undef HANDLE_TARGET_OPCODE_MARKER
#define HANDLE_TARGET_OPCODE(Name) #Name,
#include "llvm/Support/TargetOpcodes.def"
  };
  return Names;
}

IROpcode::IROpcode(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    IntrinsicID = Call->getIntrinsicID();
  else
    Opcode = I.getOpcode();
}

StringRef IROpcode::name() const {
  if (IntrinsicID)
    return Intrinsic::getBaseName(IntrinsicID);
  return Opcode ? Instruction::getOpcodeName(Opcode) : "";
}

bool Operation::isLanewise() const {
  using enum TypeRule;
  return (Rule >= Integer && Rule <= Reduce) ||
         (Rule >= Float && Rule <= OrderedReduce) ||
         is_contained({Undefined, Copy, Extend, Truncate, SaturatingTruncate,
                       Bitcast, ExtractSubvector, InsertSubvector,
                       ExtractElement, InsertElement, Compress, Phi, Load,
                       Store, PointerAdd, PointerToInteger, IntegerToPointer},
                      Rule);
}

StringRef Operation::name() const {
  return Generic ? opcodeNames()[Generic] : IR.name();
}

ArrayRef<Operation> genericOperations() {
  static const auto Rows = to_vector_of<Operation, 0>(
      make_filter_range(operations(), [](const Operation &Op) {
        return Op.Generic && Op.Rule != TypeRule::None &&
               Op.Since <= LLVM_VERSION_MAJOR;
      }));
  return Rows;
}

const Operation &operationNamed(StringRef Name) {
  static constexpr Operation Unknown;
  static const StringMap<const Operation *> Rows = [] {
    StringMap<const Operation *> ByName;
    auto Add = [&](const Operation &Op) {
      ByName.try_emplace(Op.name(), &Op);
      ByName.try_emplace(Op.IR.name(), &Op);
    };
    for_each(operations(), Add);
    for (const Exclusion &Excluded : exclusions())
      for_each(Excluded.Operations, Add);
    ByName.erase("");
    return ByName;
  }();
  const Operation *Found = Rows.lookup(Name);
  if (!Found)
    Found = Rows.lookup(opcodeNameIn(LLVM_VERSION_MAJOR, Name));
  return Found ? *Found : Unknown;
}

const Operation &operationOf(unsigned GenericOpcode) {
  bool HasName = GenericOpcode < opcodeNames().size();
  return operationNamed(HasName ? opcodeNames()[GenericOpcode] : "");
}

const Operation &operationOf(IROpcode Opcode) {
  return operationNamed(Opcode.name());
}

} // namespace iselfuzz
