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

    /// Whether it matches \p Name, with or without its variant.
    bool matches(StringRef Name) const;
    /// By its name or an alias. A pattern that leaves out the variant means one
    /// bug: the oldest among \p All with that signature.
    bool matches(const Finding &Found, ArrayRef<Finding> All) const;
  };

  /// An error names the file and the line.
  static Expected<KnownFailures> read(StringRef Path);
  static Expected<KnownFailures> parse(StringRef Text, StringRef Path);

  /// The first entry that matches, or null.
  const Entry *match(const Finding &Found, ArrayRef<Finding> All) const;
  const Entry *match(StringRef Name) const;

  ArrayRef<Entry> entries() const { return Entries; }

private:
  std::vector<Entry> Entries;
};

} // namespace iselfuzz
