// The failures that people have chosen to live with. See docs/nightly.md.

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

/// Default-constructed, it knows of none.
class KnownFailures {
public:
  struct Entry {
    /// A signature in which "*" stands for any text.
    std::string Pattern;
    /// At least one of these is set. A link starts with http:// or https://.
    std::string Reason, Link;
    unsigned Line = 0;

    bool matches(StringRef Signature) const;
    /// By its signature, or by one of its aliases.
    bool matches(const Finding &Found) const;
  };

  /// An error names the file and the line.
  static Expected<KnownFailures> read(StringRef Path);
  static Expected<KnownFailures> parse(StringRef Text, StringRef Path);

  /// The first entry that matches, or null.
  const Entry *match(const Finding &Found) const;
  const Entry *match(StringRef Signature) const;

  ArrayRef<Entry> entries() const { return Entries; }

private:
  std::vector<Entry> Entries;
};

} // namespace iselfuzz
