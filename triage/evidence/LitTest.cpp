// A test in the form of llvm/test/CodeGen. Its checks lie where LLVM's
// update_*_test_checks.py scripts write theirs, so those replace them.

#include "triage/evidence/Documents.h"

#include "support/Escape.h"
#include "triage/title/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

static bool isTelling(StringRef Line) {
  static const Regex Telling(TellingLine);
  return Telling.match(Line.trim());
}

SmallVector<StringRef> tellingLines(StringRef Assembly) {
  SmallVector<StringRef> Lines;
  for (StringRef Line : split(Assembly, '\n'))
    Lines.push_back(isTelling(Line) ? Line : "");
  return Lines;
}

using Lines = std::vector<std::string>;

static bool isPlainName(StringRef Name) {
  return !Name.empty() && !isDigit(Name[0]) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

/// A pattern of FileCheck's that matches \p Text.
static std::string literally(StringRef Text) {
  std::string Pattern;
  for (char C : Text)
    if (C == '\t')
      Pattern += ' ';
    else if (!isPrint(C))
      Pattern += "{{.}}";
    // One would join the braces of a regular expression, and two start one.
    else if (C == '{' || C == '}' || (C == '[' && Pattern.ends_with("[")))
      Pattern += std::string("{{[") + C + "]}}";
    else
      Pattern += C;
  return Pattern;
}

/// Matches \p Text, over however many lines.
static std::string exactly(StringRef Text) {
  return join(map_range(split(Text.trim(), '\n'), literally),
              "{{[[:space:]]}}");
}

/// Matches the wrong code. The comments and directives around it may change.
static std::string patternOfAssembly(const Facts &Known) {
  // FileCheck takes cubic time to skip them, so longer code is taken whole.
  constexpr size_t MaxLines = 64;
  SmallVector<StringRef> Code;
  for (StringRef Line : split(Known.CommentedAssembly, '\n'))
    if (StringRef Text = beforeComment(Line, Known.Comment).trim();
        isTelling(Text))
      Code.push_back(Text);
  std::string Rest = "[." + Known.Comment.substr(0, 1) + "].*";
  std::string End = "{{( " + Rest + ")?$}}";
  if (Code.size() > MaxLines)
    return exactly(StringRef(Code.front().begin(),
                             Code.back().end() - Code.front().begin())) +
           End;
  return join(map_range(Code, literally),
              "{{([[:space:]]+" + Rest + ")*[[:space:]]+}}") +
         End;
}

/// The directive, without its prefix. Nobody knows the right code yet, so it
/// rejects the wrong one. Only a single pattern can reject a sequence of lines,
/// yet allow each of them.
static std::string checkFor(const Facts &Known) {
  if (!Known.StoppedMIR.empty())
    return "-NOT: " + exactly(Known.StoppedMIR) + "{{$}}";
  if (Known.isMiscompile())
    return "-NOT: " + patternOfAssembly(Known);
  const std::string &Name = Known.Failing.Function;
  return isPlainName(Name) ? "-LABEL: " + Name + ":" : ": {{.}}";
}

/// The case without comments, and without what the RUN line or LLVM supplies.
static Lines plainCase(const TestCase &Case) {
  static const Regex Supplied("^(target (triple|datalayout)|source_filename) "),
      Intrinsic("^(.*declare [^@]*@llvm\\..*\\)) #[0-9]+$"),
      Group("^ *attributes (#[0-9]+) = ");
  bool IsIR = Case.Kind == CaseKind::IR;
  Lines Kept;
  SmallVector<StringRef> Parts;
  for (StringRef Line : split(Case.Text, '\n')) {
    StringRef Text = Line.trim();
    if (Text.starts_with(";") || (!IsIR && Text.starts_with("#")) ||
        Supplied.match(Text) ||
        (Text.empty() && (Kept.empty() || Kept.back().empty())))
      continue;
    Line = (IsIR ? beforeComment(Line, ";") : Line).rtrim();
    Kept.push_back((Intrinsic.match(Line, &Parts) ? Parts[1] : Line).str());
  }
  std::string Whole = join(Kept, "\n");
  erase_if(Kept, [&](StringRef Line) {
    return Group.match(Line, &Parts) && StringRef(Whole).count(Parts[1]) == 1;
  });
  while (!Kept.empty() && Kept.back().empty())
    Kept.pop_back();
  return Kept;
}

/// Puts \p Check at the top of the body of the function under test, in the
/// language that the updating script looks at.
static void placeCheck(Lines &Case, const Facts &Known,
                       const std::string &Check) {
  const std::string &Name = Known.Failing.Function;
  bool IsMIR = Known.Failing.Case.Kind == CaseKind::MIR;
  auto Defines = [&](StringRef Line) {
    return Line.ltrim().starts_with("define ") && Line.ends_with("{") &&
           (!isPlainName(Name) || Line.contains("@" + Name + "("));
  };
  auto Head = find_if(Case, Defines);
  if (!Known.StoppedMIR.empty()) {
    Head =
        find_if(Case, [](StringRef Line) { return Line.starts_with("body:"); });
  } else if (IsMIR && isPlainName(Name) && !is_contained(Case, "--- |")) {
    // This is the function that llc makes up for MIR that has no IR.
    Head = 1 + Case.insert(Case.begin(),
                           {"--- |", "  define void @" + Name + "() {",
                            "    unreachable", "  }", "..."});
  }
  if (Head == Case.end()) {
    Case.insert(Case.begin(), (IsMIR ? "# " : "; ") + Check);
    return;
  }
  // In YAML, a block's first line sets its indentation.
  StringRef Model = *Head;
  if (!Known.StoppedMIR.empty() && std::next(Head) != Case.end())
    Model = *std::next(Head);
  Case.insert(std::next(Head), Model.take_while(isSpace).str() + "; " + Check);
}

static std::string runLine(const Facts &Known, StringRef Prefix) {
  const TestCase &Case = Known.Failing.Case;
  std::vector<std::string> Flags = llcFlags(Case, Known.Failing.options());
  if (!Known.StoppedMIR.empty())
    Flags.push_back("-stop-after=" + Known.Fault->Blamed.Pass);
  if (Known.Verifies && !Known.isMiscompile())
    Flags.emplace_back("-verify-machineinstrs");
  std::string Run = "RUN: llc ";
  for (char C : shellCommand(Flags))
    Run.append(C == '%' ? 2 : 1, C);
  Run += Case.Kind == CaseKind::MIR ? " %s -o -" : " < %s";
  return Run + " | FileCheck %s" +
         (Prefix == "CHECK" ? "" : " --check-prefix=" + Prefix.str());
}

static Lines explanation(const Facts &Known) {
  Lines Told{titleOf(Known.Failing).Text};
  if (const Miscompile *Seen = Known.Failing.Seen.miscompile())
    for (const auto &[Label, Text] : {std::pair("Input:    ", Seen->Input),
                                      {"Expected: ", Seen->Expected},
                                      {"Actual:   ", Seen->Actual}})
      if (!Text.empty())
        Told.push_back(Label + Text);
  return Told;
}

std::string litTest(const Facts &Known) {
  Lines Told = explanation(Known), Case = plainCase(Known.Failing.Case);
  std::string Check = checkFor(Known);

  // A name or a message may look like a directive of lit's or of FileCheck's.
  static const Regex ForLit(
      "(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\\.");
  std::string Words = join(Told, "\n") + join(Case, "\n") + Check;
  std::string Prefix = "CHECK";
  while (StringRef(Words).contains(Prefix))
    Prefix += 'X';
  Lines Head{runLine(Known, Prefix)};
  if (ForLit.match(Words))
    Head.emplace_back("END.");

  std::string Text;
  for (const Lines &Paragraph : {Head, Told}) {
    for (const std::string &Line : Paragraph)
      Text += (Known.Failing.Case.Kind == CaseKind::MIR ? "# " : "; ") +
              printableLine(Line) + "\n";
    Text += "\n";
  }
  placeCheck(Case, Known, Prefix + Check);
  return Text + join(Case, "\n") + "\n";
}

} // namespace iselfuzz
