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
class TestWriter {
public:
  explicit TestWriter(const Facts &Known)
      : Known(Known), Case(Known.Failing.Case) {}
  std::string write();

private:
  void line(const Twine &Words) {
    Text += Case.Kind == CaseKind::MIR ? '#' : ';';
    Text += StringRef(printableLine((" " + Words).str())).rtrim();
    Text += '\n';
  }
  void run(StringRef Rest);
  void expectCompile();
  void rejectAssembly();

  const Facts &Known;
  const TestCase &Case;
  std::string Text;
};
} // namespace

void TestWriter::run(StringRef Rest) {
  std::string Flags;
  for (char C : shellCommand(llcFlags(Case, Known.Failing.options())))
    Flags.append(C == '%' ? 2 : 1, C);
  line("RUN: llc " + Flags +
       (Known.Verifies ? " -verify-machineinstrs " : " ") +
       (Case.Kind == CaseKind::MIR ? "%s -o -" : "< %s") + Rest);
  line("END.");
  line("");
}

void TestWriter::expectCompile() {
  StringRef Name = Known.Failing.Function;
  bool IsPlain = !Name.empty() && !isDigit(Name[0]) &&
                 all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
  run(IsPlain ? " | FileCheck %s" : " -filetype=null");
  line(Known.claim());
  if (IsPlain) {
    line("");
    line("CHECK-LABEL: " + Name + ":");
  }
}

/// Nobody knows the right code yet, so the test rejects the wrong one.
void TestWriter::rejectAssembly() {
  run(" -asm-verbose=false | not FileCheck %s --check-prefix=WRONG");
  if (const Miscompile *Seen = Known.Failing.Seen.miscompile()) {
    line("Input:    " + Seen->Input);
    line("Expected: " + Seen->Expected);
    line("Actual:   " + Seen->Actual);
    line("");
  }
  line(
      "This fails as long as llc makes the code below. With the fix, drop the");
  line("'not' and the prefix, and let update_llc_test_checks.py write checks.");
  line("");
  bool Adjacent = false;
  for (StringRef Code : tellingLines(Known.Assembly)) {
    Code = Code.trim();
    bool Usable = !Code.empty() &&
                  all_of(Code, [](char C) { return isPrint(C) || C == '\t'; });
    bool LooksLikePattern = Code.contains("{{") || Code.contains("[[");
    if (Usable)
      line(Twine(Adjacent ? "WRONG-NEXT" : "WRONG") +
           (LooksLikePattern ? "{LITERAL}: " : ": ") + Code);
    Adjacent = Usable;
  }
}

std::string TestWriter::write() {
  if (Known.isMiscompile())
    rejectAssembly();
  else
    expectCompile();
  return Text + "\n" + StringRef(Case.Text).ltrim('\n').str();
}

std::string litTest(const Facts &Known) { return TestWriter(Known).write(); }

} // namespace iselfuzz
