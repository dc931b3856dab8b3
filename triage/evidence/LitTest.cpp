#include "triage/evidence/Documents.h"

#include "support/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

SmallVector<StringRef> tellingLines(StringRef Assembly) {
  static const Regex Telling("^([^.]|\\.L(BB|CPI|JTI)|\\.(cfi_|byte|short|long|"
                             "quad|[hx]?word|half|zero|space))");
  SmallVector<StringRef> Lines;
  for (StringRef Line : split(Assembly, '\n'))
    Lines.push_back(Telling.match(Line.trim()) ? Line : "");
  return Lines;
}

namespace {
struct Checks {
  /// What follows llc's input on the RUN line.
  StringRef Rest;
  std::vector<std::string> Lines;
};
} // namespace

static Checks expectCompile(const Facts &Known) {
  const std::string &Name = Known.Failing.Function;
  bool IsPlain = !Name.empty() && !isDigit(Name[0]) &&
                 all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
  if (!IsPlain)
    return {" -filetype=null", {Known.claim()}};
  return {" | FileCheck %s", {Known.claim(), "", "CHECK-LABEL: " + Name + ":"}};
}

/// Nobody knows the right code yet, so the test rejects the wrong one.
static Checks rejectAssembly(const Facts &Known) {
  std::vector<std::string> Lines;
  if (const Miscompile *Seen = Known.Failing.Seen.miscompile())
    Lines = {"Input:    " + Seen->Input, "Expected: " + Seen->Expected,
             "Actual:   " + Seen->Actual, ""};
  Lines.insert(
      Lines.end(),
      {"This fails as long as llc makes the code below. With the fix, drop the",
       "'not' and the prefix, and let update_llc_test_checks.py write checks.",
       ""});
  bool Adjacent = false;
  for (StringRef Code : tellingLines(Known.Assembly)) {
    Code = Code.trim();
    bool Usable = !Code.empty() &&
                  all_of(Code, [](char C) { return isPrint(C) || C == '\t'; });
    bool LooksLikePattern = Code.contains("{{") || Code.contains("[[");
    if (Usable)
      Lines.push_back(std::string(Adjacent ? "WRONG-NEXT" : "WRONG") +
                      (LooksLikePattern ? "{LITERAL}: " : ": ") + Code.str());
    Adjacent = Usable;
  }
  return {" -asm-verbose=false | not FileCheck %s --check-prefix=WRONG", Lines};
}

std::string litTest(const Facts &Known) {
  const TestCase &Case = Known.Failing.Case;
  bool IsMIR = Case.Kind == CaseKind::MIR;
  auto [Rest, Lines] =
      Known.isMiscompile() ? rejectAssembly(Known) : expectCompile(Known);
  std::string Run = "RUN: llc ", Text;
  for (char C : shellCommand(llcFlags(Case, Known.Failing.options())))
    Run.append(C == '%' ? 2 : 1, C);
  Run += Known.Verifies ? " -verify-machineinstrs " : " ";
  Run += (IsMIR ? "%s -o -" : "< %s") + Rest.str();
  Lines.insert(Lines.begin(), {Run, "END.", ""});
  for (const std::string &Line : Lines) {
    std::string Comment = printableLine((IsMIR ? "# " : "; ") + Line);
    Text += StringRef(Comment).rtrim().str() + "\n";
  }
  return Text + "\n" + StringRef(Case.Text).ltrim('\n').str();
}

} // namespace iselfuzz
