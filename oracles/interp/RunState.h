// Whether one run of the interpreter goes on, and what it may still spend.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz::interp {

/// The first reason to stop stands. Code that stops a run still returns a
/// well-formed lane, so callers need to check only before they act on one.
class RunState {
public:
  static constexpr uint64_t UsualBytes = 128 << 20;

  /// Work is counted in lanes and bytes, which a step may have many of.
  explicit RunState(uint64_t MaxWork = UINT64_MAX,
                    uint64_t MaxBytes = UsualBytes)
      : WorkLeft(MaxWork), MaxBytes(MaxBytes) {}

  bool stopped() const { return End != RefOutcome::Kind::Returned; }

  void undefined(const Twine &Why) {
    stop(RefOutcome::Kind::UndefinedBehavior, Why);
  }
  void inconclusive(const Twine &Why) {
    stop(RefOutcome::Kind::Inconclusive, Why);
  }
  void unsupported(const Twine &What) {
    IsUnsupported |= !stopped();
    inconclusive("unsupported: " + What);
  }

  /// For a result that may or may not be poison. Nothing is compared with it,
  /// and from here on no use of poison is certain to be undefined behaviour.
  Lane perhapsPoison(unsigned Width) {
    PoisonIsCertain = false;
    return Lane::poison(Width);
  }

  bool isPoisonCertain() const { return PoisonIsCertain; }

  /// Stops at \p Use, such as "branch condition", which must not be poison.
  void usedPoison(const Twine &Use) {
    if (PoisonIsCertain)
      undefined(Use + " is poison");
    else
      inconclusive(Use + " may be poison");
  }

  /// Whether \p Used has one value. If not, stops at \p Use.
  bool requireExact(const Lane &Used, const Twine &Use) {
    if (Used.Poison)
      usedPoison(Use);
    else if (!Used.isExact())
      inconclusive(Use + " depends on unspecified bits");
    return Used.isExact();
  }

  /// These two return whether the run goes on.
  bool spend(uint64_t Work) {
    if (Work > WorkLeft)
      inconclusive("step limit");
    else
      WorkLeft -= Work;
    return !stopped();
  }
  bool reserve(uint64_t Bytes) {
    BytesHeld += Bytes;
    if (BytesHeld > MaxBytes)
      inconclusive("memory limit");
    return !stopped();
  }
  void release(uint64_t Bytes) { BytesHeld -= Bytes; }

  RefOutcome::Kind End = RefOutcome::Kind::Returned;
  std::string Reason;
  bool IsUnsupported = false;

private:
  void stop(RefOutcome::Kind How, const Twine &Why) {
    if (stopped())
      return;
    End = How;
    Reason = Why.str();
  }

  uint64_t WorkLeft, MaxBytes;
  uint64_t BytesHeld = 0;
  bool PoisonIsCertain = true;
};

} // namespace iselfuzz::interp
