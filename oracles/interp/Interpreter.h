// The reference interpreter: what the LangRef allows a function to do.

#pragma once

#include "oracles/interp/RefValue.h"
#include "target/profile/TargetSpec.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Attributes.h"

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace iselfuzz {

class Surroundings;

/// The attributes that change how a value is passed.
inline constexpr Attribute::AttrKind ABIAttributes[] = {
    Attribute::SExt,           Attribute::ZExt,      Attribute::InReg,
    Attribute::ByVal,          Attribute::StructRet, Attribute::Nest,
    Attribute::StackAlignment, Attribute::SwiftSelf, Attribute::SwiftAsync};

/// On a freeze, which then stands for bits that may differ between its uses.
inline constexpr StringLiteral OpenBitsMetadata = "open";

/// Memory that exists before the call, at a known place in arena::Buffers.
struct Buffer {
  uint64_t Address = 0;
  std::vector<uint8_t> Bytes;
  /// The declared global that lives at Address, or empty.
  std::string Global;
};

/// All that a call depends on. A pointer, in an argument or in memory, belongs
/// to the buffer that its address lies in.
struct CallInput {
  std::vector<RefValue> Arguments;
  std::vector<Buffer> Buffers;
  /// 0 for the least that the target has. The arguments' types are at it.
  unsigned VScale = 0;
};

/// Memory after the call.
struct RefBytes {
  std::vector<uint8_t> Bytes;
  /// The bits that must be as in Bytes: neither poison nor unspecified.
  std::vector<uint8_t> Defined;
};

/// A volatile or atomic access that a run made.
struct OrderedAccess {
  /// Null for any number of them that a callee made.
  const Instruction *By = nullptr;
  /// Where it went. The object is 0 if that is not known.
  Provenance Place = {};
  /// Whether no other thread writes there: the stack, or a constant.
  bool IsUnshared = false;
  /// Whether it is an atomicrmw or a cmpxchg that may have changed nothing.
  bool MayBeIdle = false;
};

/// A run lists no more of them.
inline constexpr size_t MaxOrderedAccesses = 256;

struct RefOutcome {
  enum class Kind { Returned, UndefinedBehavior, Inconclusive };
  Kind End = Kind::Returned;
  /// Unless it returned: why. Names the operation that the reference lacks.
  std::string Reason;
  /// Whether it is inconclusive for such a lack, and not for a limit or a
  /// doubt.
  bool IsUnsupported = false;
  /// Whether it took a value for poison only since it could not tell the value.
  bool HasGivenUp = false;
  /// The blocks that it entered, however it ended.
  SmallPtrSet<const BasicBlock *, 4> Blocks;

  RefValue Result;
  /// One for each of the input's buffers.
  std::vector<RefBytes> Buffers;
  /// The writable globals that the module defines and others can see, by name.
  std::vector<std::pair<std::string, RefBytes>> Globals;
  uint64_t Steps = 0;
  bool NeedsLargeStack = false;
  /// In the order in which it made them. Incomplete if the list is full.
  std::vector<OrderedAccess> Accesses;
};

struct InterpreterOptions {
  uint64_t MaxSteps = 100'000;
  /// If set, told of each read from a buffer before it happens: the buffer's
  /// index, the offset, the type (null for raw bytes), and the size.
  function_ref<void(unsigned, uint64_t, Type *, uint64_t)> OnBufferRead;
  /// The same for writes.
  function_ref<void(unsigned, uint64_t, Type *, uint64_t)> OnBufferWrite;
  /// Without it, the calls that it would answer are unsupported.
  Surroundings *Outside = nullptr;
  /// If set, told of each value that an instruction or a parameter gets.
  function_ref<void(const Value &, const RefValue &)> OnValue = {};
};

/// Runs \p F, whose module is valid and has the target's data layout. Allocas
/// and defined globals have no known address: its bits are unspecified. Never
/// crashes, and bounds its time and memory.
RefOutcome interpret(const Function &F, const CallInput &Input,
                     const TargetSemantics &Semantics,
                     const InterpreterOptions &Options = {});

} // namespace iselfuzz
