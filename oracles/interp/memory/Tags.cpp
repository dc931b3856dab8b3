#include "oracles/interp/memory/Tags.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Constants.h"

namespace iselfuzz::interp {

static constexpr unsigned MaxTypeDepth = 16;

/// Whether \p Tag is a plain access of \p Other's type, or of an ancestor.
static bool covers(const MDNode *Tag, const MDNode *Other) {
  if (Tag->getOperand(0) != Tag->getOperand(1))
    return false;
  const auto *Ancestor = dyn_cast<MDNode>(Other->getOperand(1));
  for (unsigned Up = 0; Ancestor && Up < MaxTypeDepth; ++Up) {
    if (Ancestor == Tag->getOperand(1))
      return true;
    Ancestor = Ancestor->getNumOperands() > 1
                   ? dyn_cast_or_null<MDNode>(Ancestor->getOperand(1))
                   : nullptr;
  }
  return false;
}

static uint64_t numberAt(const MDNode *Node, unsigned Index) {
  const auto *Number =
      mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(Index));
  return Number ? Number->getLimitedValue() : UINT64_MAX;
}

/// Whether \p Outer reaches the member that \p Inner does, from further out.
static bool encloses(const MDNode *Outer, const MDNode *Inner) {
  const auto *Struct = dyn_cast<MDNode>(Outer->getOperand(0));
  uint64_t Offset = numberAt(Outer, 2);
  for (unsigned Down = 0; Struct && Down < MaxTypeDepth; ++Down) {
    if (Struct == Inner->getOperand(0))
      return Offset == numberAt(Inner, 2) &&
             Outer->getOperand(1) == Inner->getOperand(1);
    unsigned Member = 0;
    for (unsigned Index = 1; Index + 1 < Struct->getNumOperands() &&
                             numberAt(Struct, Index + 1) <= Offset;
         Index += 2)
      Member = Index;
    if (!Member)
      break;
    Offset -= numberAt(Struct, Member + 1);
    Struct = dyn_cast_or_null<MDNode>(Struct->getOperand(Member));
  }
  return false;
}

static bool mayShareBytes(const MDNode *A, const MDNode *B) {
  return !A || !B || A == B ||
         (A->getNumOperands() >= 3 && B->getNumOperands() >= 3 &&
          (covers(A, B) || covers(B, A) || encloses(A, B) || encloses(B, A)));
}

static bool shareScope(const MDNode *A, const MDNode *B) {
  return A && B && any_of(A->operands(), [&](const MDOperand &Scope) {
           return is_contained(B->operands(), Scope.get());
         });
}

static bool mayPromiseNoOverlap(const AAMDNodes &A, const AAMDNodes &B) {
  return shareScope(A.Scope, B.NoAlias) || shareScope(B.Scope, A.NoAlias) ||
         !mayShareBytes(A.TBAA, B.TBAA);
}

uint32_t TagHistory::grow(uint32_t Set, const Tagged &New) {
  auto [Known, IsNew] = Grown.try_emplace({Set, New}, Set);
  if (!IsNew || is_contained(Sets[Set], New))
    return Known->second;
  for (const auto &[Tags, IsWrite] : Sets[Set])
    if ((IsWrite || New.second) && mayPromiseNoOverlap(Tags, New.first))
      return Known->second = Broken;
  SmallVector<Tagged, 0> Larger = Sets[Set];
  Larger.push_back(New);
  Run.reserve((Larger.size() + 4) * sizeof(Tagged));
  Sets.push_back(std::move(Larger));
  return Known->second = Sets.size() - 1;
}

bool TagHistory::note(Pages &Bytes, const Tagged &New, const Provenance &Where,
                      uint64_t Size) {
  uint32_t Before = Broken, After = Broken, *Page = nullptr;
  for (uint64_t Offset : seq<uint64_t>(Where.Offset, Where.Offset + Size)) {
    if (!Page || Offset % PageSize == 0) {
      auto [Found, IsNew] =
          Bytes.try_emplace({Where.Object, Offset / PageSize});
      if (IsNew && !Run.reserve(2 * sizeof(*Found)))
        return true;
      Page = Found->second.data();
    }
    uint32_t &Set = Page[Offset % PageSize];
    if (Set != Before)
      After = grow(Before = Set, New);
    if (After == Broken)
      return false;
    Set = After;
  }
  return true;
}

bool TagHistory::admit(const AAMDNodes &Tags, bool IsWrite,
                       const Provenance &Where, uint64_t Size) {
  AAMDNodes Typed, Scoped;
  Typed.TBAA = Tags.TBAA;
  Scoped.Scope = Tags.Scope;
  Scoped.NoAlias = Tags.NoAlias;
  UsedScope |= static_cast<bool>(Scoped);
  return (!Typed || note(ByType, {Typed, IsWrite}, Where, Size)) &&
         (!Scoped || note(ByScope, {Scoped, IsWrite}, Where, Size));
}

void TagHistory::forgetScopes() {
  Run.release(2 * sizeof(Pages::value_type) * ByScope.size());
  ByScope.clear();
}

void TagHistory::forgetIdleScopes() {
  if (!std::exchange(UsedScope, false))
    forgetScopes();
}

} // namespace iselfuzz::interp
