// The failures that people have chosen to live with. See docs/reference/ci.md.

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

/// Whether \p Name fits \p Glob, whose "*" stands for any text within the
/// target, the selector or the tail.
bool fits(const Signature &Name, const Signature &Glob);

/// Default-constructed, it knows of none.
class KnownFailures {
public:
  struct Entry {
    /// A signature in which "*" stands for any text.
    std::string Pattern;
    /// At least one of these is set. A link starts with http:// or https://.
    std::string Reason, Link;
    unsigned Line = 0;
    /// The pattern, parsed, once for each verdict that it stands for.
    std::vector<Signature> Globs;

    /// By its name or an alias. A pattern that leaves out the variant means one
    /// bug: the oldest among \p All with that signature.
    bool matches(const Finding &Found, ArrayRef<Finding> All) const;
  };

  /// An error names the file and the line.
  static Expected<KnownFailures> read(StringRef Path);
  static Expected<KnownFailures> parse(StringRef Text, StringRef Path);

  /// The first entry that matches, or null.
  const Entry *match(const Finding &Found, ArrayRef<Finding> All) const;
  /// The same for \p Name, with or without its variant.
  const Entry *match(const Signature &Name) const;

  /// The lines of an entry that matches \p Name, and no other signature.
  static std::string entryFor(const Signature &Name, StringRef Reason);
  /// What must follow \p Text, which parses, before an entry can.
  static std::string preambleAfter(StringRef Text);

  ArrayRef<Entry> entries() const { return Entries; }

private:
  std::vector<Entry> Entries;
};

} // namespace iselfuzz
