// Judges stored findings again. See docs/reference/reproducing.md.

#pragma once

#include "triage/store/Finding.h"

#include <mutex>

namespace iselfuzz {

struct Replayed {
  /// The finding's status, unless it could not be told and was left as it was.
  std::optional<FindingStatus> Status;
  /// Why it could not be told, or what else is worth knowing.
  std::string Reason;
  /// The name that it has gained as an alias, if any.
  std::string NewAlias;
};

/// Threads share one, each with its own judge.
class Replayer {
public:
  /// No finding will take a name from one of \p All.
  explicit Replayer(ArrayRef<Finding> All);

  /// Fails if the cases in \p Folder or their target make no sense.
  static Error checkIntact(const Finding &Found, StringRef Folder,
                           Judge &TheJudge);

  /// Brings \p Found, and its \p Folder, up to date, and tries what fails on
  /// the judge's baseline. Only writing can fail.
  Expected<Replayed> replay(Finding &Found, StringRef Folder, Judge &TheJudge);

private:
  Replayed judge(Finding &Found, Judge &TheJudge);
  Replayed noteFailure(Finding &Found, FailingCase &Stored, FailingCase Now);
  /// The id of the finding that has \p Name: \p Found, if none had it.
  std::string claim(const Signature &Name, const Finding &Found);

  std::mutex Lock;
  std::map<Signature, std::string> IdByName;
};

} // namespace iselfuzz
