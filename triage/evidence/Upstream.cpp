#include "triage/evidence/Upstream.h"

#include "triage/evidence/Driver.h"

namespace iselfuzz {

const KnownFailures &upstreamReports() {
  static const KnownFailures Reports =
      expectedToOptional(KnownFailures::read(templatePath("upstream.txt")))
          .value_or(KnownFailures());
  return Reports;
}

std::vector<std::string> likelyReports(const Signature &Name,
                                       const KnownFailures &Reports) {
  // Not by a finding's aliases, which may be coarser than its name.
  const Finding Named{.Name = Name};
  std::vector<std::string> Links;
  for (const KnownFailures::Entry *Each : Reports.allMatches(Named, {}))
    if (!Each->Link.empty() && !is_contained(Links, Each->Link))
      Links.push_back(Each->Link);
  return Links;
}

} // namespace iselfuzz
