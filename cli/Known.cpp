// iselfuzz known

#include "cli/Command.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "triage/store/CampaignFolder.h"
#include "triage/store/KnownFailures.h"
#include "triage/title/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> listFailures();
static Command Lister("known", "List what fails today as known failures",
                      listFailures);
static ValueOption<std::string> FolderPath(Lister, cl::Positional, cl::Required,
                                           cl::desc("<campaign folder>"));
static ValueOption<std::string>
    OutputPath(Lister, "o", cl::init("-"), cl::value_desc("file"),
               cl::desc("Gains the entries that it lacks (default: standard "
                        "output)"));

/// The entries for what fails among \p All, and is not \p Known.
static std::vector<std::string> missingEntries(const KnownFailures &Known,
                                               ArrayRef<Finding> All) {
  std::string Date =
      formatv("{0:%Y-%m-%d}", sys::toUtcTime(std::time(nullptr)));
  std::vector<std::string> Entries;
  std::set<Signature> Listed;
  const OldestFindings Oldest(All);
  for (const Finding &Found : All)
    if (!Found.isFixed() && !Known.match(Found, Oldest) &&
        Listed.insert(Found.Name).second)
      Entries.push_back(KnownFailures::entryFor(
          Found.Name, titleOf(Found.best()).str() + " (listed " + Date + ")"));
  return Entries;
}

/// The bytes of a file that held \p Old, and gains \p Entries.
static std::string extend(std::string Old, ArrayRef<std::string> Entries) {
  std::string Text = normalizeText(Old);
  if (hasUTF16ByteOrderMark({Old.data(), Old.size()}))
    Old = Text;
  StringRef LineEnd = StringRef(Old).contains("\r\n") ? "\r\n" : "\n";
  std::string Added = KnownFailures::preambleAfter(Text);
  for (const std::string &Entry : Entries)
    Added += "\n" + Entry;
  return Old + join(split(Added, '\n'), LineEnd);
}

/// In one step, and keeps a link to the file and its permissions.
static Error replaceOutput(StringRef Bytes) {
  SmallString<128> Real;
  if (std::error_code Failure = sys::fs::real_path(OutputPath, Real))
    return createFileError(OutputPath, Failure);
  ErrorOr<sys::fs::perms> Permissions = sys::fs::getPermissions(Real);
  if (Error Failure = writeFile(Real, Bytes))
    return Failure;
  if (Permissions)
    std::ignore = sys::fs::setPermissions(Real, *Permissions);
  return Error::success();
}

static Expected<ExitStatus> listFailures() {
  auto Folder = CampaignFolder::open(FolderPath, CampaignFolder::Access::Read);
  if (!Folder)
    return Folder.takeError();
  bool Prints = OutputPath == "-" || OutputPath == "/dev/stdout";
  if (OutputPath.empty())
    return createStringError("-o has an empty path");
  if (!Prints && isStoredIn(FolderPath, OutputPath))
    return createStringError(OutputPath + ": would overwrite what the campaign "
                                          "stores; name another file with -o");
  bool Exists = !Prints && sys::fs::is_regular_file(OutputPath);
  std::string Old;
  if (Exists)
    if (Error Failure = readFile(OutputPath).moveInto(Old))
      return Failure;
  auto Known = KnownFailures::parse(normalizeText(Old), OutputPath);
  if (!Known)
    return Known.takeError();

  std::vector<std::string> Entries =
      missingEntries(*Known, (*Folder)->loadFindings(printSkipped));
  std::string Bytes = extend(Old, Entries);
  if (Prints) {
    outs() << Bytes;
    return ExitStatus::NothingFound;
  }
  if (!Exists || !Entries.empty())
    if (Error Failure =
            Exists ? replaceOutput(Bytes) : writeInPlace(OutputPath, Bytes))
      return Failure;
  outs() << formatv("{0} added and {1} kept in {2}\n", Entries.size(),
                    Known->entries().size(), printableLine(OutputPath));
  return ExitStatus::NothingFound;
}

} // namespace iselfuzz
