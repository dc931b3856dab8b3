// The objects that pointers lead to, and what may be done with the pointers.

#pragma once

#include "oracles/interp/memory/Contents.h"
#include "oracles/interp/memory/Promises.h"
#include "oracles/interp/scalar/Scalar.h"

#include "llvm/IR/GEPNoWrapFlags.h"

#include <deque>

namespace iselfuzz::interp {

struct MemoryObject {
  enum Place : uint8_t {
    /// What pointers that are computed from null lead to.
    Nowhere,
    InBuffer,
    InImage,
    OnStack,
    OnHeap,
  };
  Place Where = Nowhere;
  uint64_t Size = 0;
  Align Alignment = {};
  bool IsConstant = false;
  bool IsAlive = true;
  /// Whether another object may have the same address.
  bool MayBeMerged = false;
  /// Whether bytes that were never written are zero, rather than undef.
  bool StartsZero = false;
  /// Whether it is the state of a stand-in, which the module cannot reach.
  bool IsInaccessible = false;
  unsigned BufferIndex = 0;
  /// The address space of each access so far.
  SmallVector<unsigned, 1> Spaces = {};
  /// The function whose address this is, if any.
  const Function *Code = nullptr;
  /// For what only relates two objects: those. See Overlap.cpp.
  std::pair<uint32_t, uint32_t> Pair = {};
  /// The pages that hold a byte that was written, by their number.
  SmallDenseMap<uint64_t, std::vector<Cell>, 1> Pages = decltype(Pages)();
};

/// Only buffers have known addresses. A pointer to any other object is its
/// provenance, with unspecified bits above those that its alignment tells.
class Memory {
public:
  /// Only the stack and the heap may hold a larger one.
  static constexpr uint64_t MaxObjectSize = 4 << 20;
  uint64_t maxAccessSize() const { return IsHosted ? MaxObjectSize : 1 << 20; }

  Memory(const Module &M, const CallInput &Input,
         const TargetSemantics &Semantics, const InterpreterOptions &Options,
         RunState &Run, bool IsHosted);

  /// A pointer of \p Width bits to the start of a new object.
  Lane allocate(MemoryObject Fresh, unsigned Width);
  /// The same for the buffer in which the declared \p Global lives.
  Lane findDeclared(const GlobalVariable &Global);
  MemoryObject &objectOf(const Lane &Pointer) {
    return Objects[Pointer.Origin.Object];
  }
  /// The number that the next object will have.
  uint32_t nextObject() const { return Objects.size(); }
  /// Starts or ends an object's lifetime. Either forgets its bytes.
  void setAlive(uint32_t Object, bool Alive);

  /// The accesses that a program makes. \p By is the instruction, if any.
  RefValue load(Type *Ty, const Lane &Pointer, unsigned Space, Align Claimed,
                const Instruction *By);
  void store(const RefValue &Value, const Lane &Pointer, unsigned Space,
             Align Claimed, const Instruction *By);
  Cells read(uint64_t Size, const Lane &Pointer, unsigned Space,
             const Instruction *By);
  void write(ArrayRef<Cell> Bytes, const Lane &Pointer, unsigned Space,
             const Instruction *By);

  /// Writes without any check: for initial values.
  void initialize(uint32_t Object, uint64_t Offset, ArrayRef<Cell> Bytes);
  RefBytes finalBytes(uint32_t Object) const;
  RefBytes finalBytesOfBuffer(unsigned Index);

  // The rest is in Pointers.cpp.

  /// \p Pointer, with the provenance of the buffer that it points into if it
  /// has none.
  Lane resolve(Lane Pointer);
  /// Whether \p Size bytes from \p Pointer on lie in its object.
  bool isInBounds(const Lane &Pointer, uint64_t Size = 0) const;
  /// One step of a getelementptr. \p Offset has the index width.
  Lane advance(const Lane &Pointer, const Lane &Offset,
               GEPNoWrapFlags Flags = GEPNoWrapFlags::none());
  /// llvm.ptrmask.
  Lane mask(const Lane &Pointer, const Lane &Mask);
  /// Zero-extends or truncates an address, as ptrtoint and inttoptr do.
  Lane resize(const Lane &Address, unsigned Width);
  Lane castSpace(const Lane &Pointer, unsigned From, unsigned To);
  /// icmp on pointers.
  Lane compare(const ScalarOp &Op, const Lane &A, const Lane &B,
               unsigned Space);
  /// applyInteger, for integers that may hold addresses that are not known.
  Lane applyToAddresses(const ScalarOp &Op, ArrayRef<Lane> Args);

  /// \p ByBits, which is the `or` or the `and` of \p A and \p B, unless those
  /// compare two objects in ways that decide it. In Overlap.cpp.
  Lane joinOrders(bool IsOr, const Lane &A, const Lane &B, Lane ByBits) const;

  Promises Promised;
  bool ZeroesFreshMemory = false;

private:
  static constexpr uint32_t NullObject = 1;
  static constexpr uint64_t PageSize = 128;

  struct Request {
    uint64_t Size;
    /// Null for raw bytes.
    Type *Ty;
    unsigned Space;
    Align Claimed;
    bool IsWrite;
    const Instruction *By;
  };

  uint32_t objectOfBuffer(unsigned Index);
  /// Where \p Wanted goes, or nothing if it stops the run.
  Provenance admit(const Lane &Pointer, const Request &Wanted);
  std::string describeOutOfBounds(const Lane &Pointer,
                                  const Request &Wanted) const;
  void checkSpace(MemoryObject &Target, const Request &Wanted);
  Cell cellAt(const MemoryObject &Source, uint64_t Offset) const;
  Cells cellsAt(const Provenance &Start, uint64_t Size) const;

  Lane withOrigin(Lane Bits, Provenance Origin) const;
  std::optional<int64_t> alignedOffset(const Lane &Address,
                                       const Lane &Mask) const;
  bool areDistinct(const Lane &A, const Lane &B, unsigned Space) const;
  Lane compareInObject(const ScalarOp &Op, const Lane &A, const Lane &B,
                       Lane ByBits) const;

  // Overlap.cpp.
  uint32_t pairOf(uint32_t X, uint32_t Y);
  bool isPair(const Lane &Value) const {
    return Objects[Value.Origin.Object].Pair.first != 0;
  }
  ConstantRange rangeOf(const Provenance &Distance, unsigned Width) const;
  Provenance distance(const Lane &A, const Lane &B);
  Lane compareApart(CmpInst::Predicate Predicate, const Lane &A, const Lane &B,
                    Lane ByBits);
  std::optional<Lane> relateObjects(const ScalarOp &Op, const Lane &A,
                                    const Lane &B, Lane ByBits);

  const Module &M;
  const DataLayout &Layout;
  /// The callbacks may add buffers and change bytes that were never accessed.
  const CallInput &Input;
  const TargetSemantics &Semantics;
  const InterpreterOptions &Options;
  RunState &Run;
  const bool IsHosted;
  std::deque<MemoryObject> Objects;
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> Pairs;
  /// For each buffer, its object or zero.
  SmallVector<uint32_t> BufferObjects;
};

} // namespace iselfuzz::interp
