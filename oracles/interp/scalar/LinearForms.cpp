#include "oracles/interp/scalar/LinearForms.h"

namespace iselfuzz::interp {

Lane LinearForms::unknown(Lane Value) {
  if (Value.isExact() || Value.Form || Value.Origin)
    return Value;
  Form Alone{{Forms.size() + 1, APInt(Value.width(), 1)}};
  return laneOf(std::move(Alone), std::move(Value));
}

LinearForms::Form LinearForms::formOf(const Lane &Value) const {
  return Value.Form ? Forms[Value.Form - 1] : Form{{0, Value.Bits}};
}

Lane LinearForms::laneOf(Form Sum, Lane ByBits) {
  std::erase_if(Sum, [](const auto &Term) { return Term.second.isZero(); });
  if (Sum.empty())
    return Lane::exactly(APInt::getZero(ByBits.width()));
  if (Sum.rbegin()->first == 0)
    return Lane::exactly(Sum[0]);
  constexpr uint64_t BytesPerTerm = 64;
  if (!Run.reserve(BytesPerTerm * (Sum.size() + 1)))
    return ByBits;
  Forms.push_back(std::move(Sum));
  ByBits.Form = Forms.size();
  return ByBits;
}

Lane LinearForms::refine(const ScalarOp &Op, ArrayRef<Lane> Args, Lane Result) {
  Result.Form = 0;
  if (Args.size() != 2 || Result.Poison || Result.isExact() ||
      !all_of(Args, [](const Lane &Arg) { return Arg.Form || Arg.isExact(); }))
    return Result;
  const Lane &A = Args[0], &B = Args[1];
  auto Combine = [&](const Lane &Base, const Lane &Other, const APInt &Factor) {
    Form Sum = formOf(Base);
    for (const auto &[Unknown, Times] : formOf(Other))
      Sum.try_emplace(Unknown, APInt::getZero(A.width())).first->second +=
          Times * Factor;
    return laneOf(std::move(Sum), Op.Code == Instruction::ICmp
                                      ? Lane::unspecified(A.width())
                                      : Result);
  };
  const Lane Zero = Lane::exactly(APInt::getZero(A.width()));
  const APInt One(A.width(), 1);
  switch (Op.Code) {
  case Instruction::Add:
    return Combine(A, B, One);
  case Instruction::Sub:
    return Combine(A, B, -One);
  case Instruction::Mul:
    if (A.isExact() || B.isExact())
      return A.isExact() ? Combine(Zero, B, A.Bits) : Combine(Zero, A, B.Bits);
    return Result;
  case Instruction::Shl:
    return B.isExact() ? Combine(Zero, A, One.shl(B.Bits)) : Result;
  case Instruction::Xor:
    return formOf(A) == formOf(B) ? Zero : Result;
  case Instruction::ICmp: {
    Lane Gap = Combine(A, B, -One);
    if (!Gap.isExact() ||
        (!Gap.Bits.isZero() && !CmpInst::isEquality(Op.Predicate)))
      return Result;
    return Lane::boolean(CmpInst::isTrueWhenEqual(Op.Predicate) ==
                         Gap.Bits.isZero());
  }
  default:
    return Result;
  }
}

} // namespace iselfuzz::interp
