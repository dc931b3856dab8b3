// The failures that people have chosen to live with. See docs/reference/ci.md.

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

/// Whether \p Name fits \p Glob, whose "*" stands for any text within the
/// target, the selector or the tail.
bool fits(const Signature &Name, const Signature &Glob);

/// For each signature, the oldest finding that has had it with any variant.
class OldestFindings {
public:
  OldestFindings() = default;
  /// \p All must outlive it.
  explicit OldestFindings(ArrayRef<Finding> All);

  /// Whether none that has had \p Plain is older than \p Found.
  bool isOldestWith(const Signature &Plain, const Finding &Found) const;

private:
  StringMap<const Finding *> BySignature;
};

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
  };

  /// An error names the file and the line.
  static Expected<KnownFailures> read(StringRef Path);
  static Expected<KnownFailures> parse(StringRef Text, StringRef Path);

  /// The entries that match its name or an alias, in order. A pattern that
  /// leaves out the variant means one bug: the oldest with that signature.
  SmallVector<const Entry *> allMatches(const Finding &Found,
                                        const OldestFindings &Oldest) const;
  /// The first of them, or null.
  const Entry *match(const Finding &Found, const OldestFindings &Oldest) const;
  /// The same for \p Name, with or without its variant.
  const Entry *match(const Signature &Name) const;

  /// The lines of an entry that matches \p Name, and no other signature.
  static std::string entryFor(const Signature &Name, StringRef Reason);
  /// What must follow \p Text, which parses, before an entry can.
  static std::string preambleAfter(StringRef Text);

  ArrayRef<Entry> entries() const { return Entries; }

private:
  void index();
  void addFitting(const Signature &Name,
                  SmallVectorImpl<const Entry *> &Fitting) const;

  std::vector<Entry> Entries;
  /// Indices into Entries. A list that `known` wrote has an entry for each
  /// finding, so those without a star are looked up.
  StringMap<SmallVector<size_t, 1>> Exact;
  std::vector<size_t> Starred;
};

} // namespace iselfuzz
