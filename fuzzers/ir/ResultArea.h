// Where a program with many results leaves them.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Unlike Places::sink, it is one parameter, and always aligned. On some
/// machines, unaligned stores would be most of the code.
class ResultArea {
public:
  explicit ResultArea(Draft &D) : D(D) {}

  Place take(uint64_t Size) {
    if (!Base)
      Base = D.addParameter(D.B.getPtrTy());
    Align Alignment(std::min<uint64_t>(PowerOf2Ceil(Size), 16));
    uint64_t Offset = alignTo(Used, Alignment);
    Used = Offset + Size;
    return D.Memory.offset({Base, Alignment}, Offset);
  }

  void store(Value *Result) {
    Type *Ty = Result->getType();
    if (Ty->isScalableTy())
      return D.observe(Result);
    Draft::Scaffolding Hidden(D);
    D.Memory.store(Result, take(D.Memory.sizeOf(Ty)));
  }

private:
  Draft &D;
  Value *Base = nullptr;
  uint64_t Used = 0;
};

} // namespace iselfuzz::irgen
