// The text that goes into reports, and the known failures that they read.

#include "support/Escape.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"
#include "triage/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string hostileText(Random &Rng) {
  std::string Text;
  for (uint64_t Left = Rng.below(12); Left > 0; --Left)
    if (Rng.chance(0.2))
      Text += static_cast<char>(Rng.below(256));
    else
      Text += Rng.pick({"<", ">", "&", "\"", "'", "`", "```", "|", "\\", "\n",
                        "\r", " ", "a", "$(b)", "*", "é", "\xEF\xBF\xBF"});
  return Text;
}

TEST(Escape, HTMLHasNoMarkupAndReadsBack) {
  Random Rng(1);
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Text = hostileText(Rng), Escaped = escapeHTML(Text), Read;
    ASSERT_TRUE(json::isUTF8(Escaped));
    ASSERT_EQ(Escaped.find_first_of(StringRef("<>\"'\r\x1B\0", 7)),
              Escaped.npos);
    ASSERT_EQ(Escaped.find("\xEF\xBF\xBF"), Escaped.npos);
    for (StringRef Rest = Escaped; !Rest.empty(); Rest = Rest.drop_front()) {
      unsigned Code = *Rest.bytes_begin();
      if (Rest[0] == '&')
        ASSERT_TRUE(Rest.consume_front("&#") &&
                    !Rest.consumeInteger(10, Code) && Rest.starts_with(";"));
      Read += static_cast<char>(Code);
    }
    ASSERT_EQ(Read, printableText(Text));
  }
  EXPECT_EQ(printableText("é\t\x1B\xFF"), "é\t\\1B\\FF");
}

TEST(Escape, MarkdownStaysInItsPlace) {
  Random Rng(2);
  const Regex BareBar(R"((^|[^\])\||\\\\\|)"), Plain(R"(^([^\<>`*|&]|\\.)*$)");
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Text = hostileText(Rng) + "z";
    SCOPED_TRACE(Text);
    for (const std::string &Code : {markdownCode(Text), markdownBlock(Text)}) {
      StringRef Fence =
          StringRef(Code).take_while([](char C) { return C == '`'; });
      StringRef Inside = StringRef(Code).rtrim('\n').drop_front(Fence.size());
      ASSERT_TRUE(Inside.consume_back(Fence));
      ASSERT_FALSE(Inside.contains(Fence));
    }
    ASSERT_FALSE(BareBar.match(markdownCodeCell(Text)));
    ASSERT_TRUE(Plain.match(markdownText(Text)));
    ASSERT_FALSE(
        StringRef(markdownCodeCell(Text) + markdownText(Text)).contains('\n'));
  }
}

TEST(Escape, TheShellReadsTheSameWords) {
  Random Rng(3);
  std::vector<std::string> Words{"printf", "%s\\0"};
  std::string Wanted, Got;
  for (int Round = 0; Round < 300; ++Round) {
    std::erase(Words.emplace_back(hostileText(Rng)), '\0');
    Wanted += Words.back() + '\0';
  }
  // NOLINTNEXTLINE(bugprone-command-processor): the shell is the judge here.
  FILE *Output = popen(shellCommand(Words).c_str(), "r");
  for (int Byte; (Byte = fgetc(Output)) != EOF;)
    Got += static_cast<char>(Byte);
  EXPECT_EQ(pclose(Output), 0);
  EXPECT_EQ(Got, Wanted);
}

TEST(Markdown, FitsGitHubsLimit) {
  Report Told;
  for (size_t Index = 0; Index < 100; ++Index) {
    ReportedFinding &Each = Told.Findings.emplace_back();
    Each.Stands = Standing::New;
    Each.Found.Original.Seen.Outcome = CompileFailure();
    Each.Found.Name = {.Kind = Verdict::Crash,
                       .Cause = std::string(Index ? 40000 : 2 << 20, 'a')};
  }
  std::string Text = renderMarkdown(Told);
  EXPECT_LT(Text.size(), 1U << 20);
  EXPECT_EQ(StringRef(Text).count("</details>"), 20U);
  EXPECT_THAT(Text, HasSubstr("more are in the HTML report"));
}

Signature named(const std::string &Text) {
  return Signature::parse(Text).value();
}

Expected<KnownFailures> parseKnown(const Twine &Entries) {
  return KnownFailures::parse(("format: 1\n" + Entries).str(), "known");
}

TEST(KnownFailures, StarsMatchAsARegularExpressionDoes) {
  Random Rng(4);
  auto Word = [&](StringRef Letters) {
    std::string Text;
    for (int64_t Left = Rng.between(1, 5); Left > 0; --Left)
      Text += Rng.pick(Letters);
    return Text;
  };
  unsigned Matches = 0;
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Pattern = Word("aa[:**"), Cause = Word("aa[:"), Expression;
    for (char C : Pattern)
      Expression += C == '*' ? ".*" : Regex::escape(std::string(1, C));
    KnownFailures Known =
        must(parseKnown("signature: crash * dag: " + Pattern + "\nreason: r"));
    bool Wanted = Regex("^" + Expression + "$").match(Cause);
    ASSERT_EQ(Known.match(named("crash x86_64 dag: " + Cause)) != nullptr,
              Wanted)
        << Pattern << " on " << Cause;
    ASSERT_EQ(Known.match(named("crash x86_64 gisel: dag: " + Cause)), nullptr);
    Matches += Wanted;
  }
  EXPECT_GT(Matches, 100U);
}

TEST(KnownFailures, ReadsWhatEditorsSave) {
  EXPECT_TRUE(must(KnownFailures::parse("", "known")).entries().empty());
  KnownFailures Known =
      must(parseKnown("\tsignature: crash * dag: a \r\n  reason:r"));
  EXPECT_NE(Known.match(named("crash x86_64 dag: a")), nullptr);
}

TEST(KnownFailures, MatchesAnAlias) {
  KnownFailures Known = must(parseKnown("signature: hang * *: old\nreason: r"));
  Finding Found{.Name = named("hang x86_64 gisel: new")};
  EXPECT_EQ(Known.match(Found, {}), nullptr);
  Found.Aliases.insert(named("hang x86_64 gisel: old"));
  EXPECT_NE(Known.match(Found, {}), nullptr);
}

TEST(KnownFailures, ATypoInAKeywordNamesItsLine) {
  const std::string Good = "format: 1\n\nsignature: crash * gisel: *\n"
                           "reason: r\nlink: https://example.org\n";
  ASSERT_EQ(errorOf(KnownFailures::parse(Good, "known")), "");
  for (StringRef Keyword :
       {"format:", "signature:", "crash", "gisel:", "reason:", "link:", "http"})
    for (size_t Offset = 0; Offset < Keyword.size(); ++Offset) {
      size_t At = Good.find(Keyword) + Offset;
      std::string Bad = std::string(Good).erase(At, 1);
      size_t Line = 1 + StringRef(Good).take_front(At).count('\n');
      EXPECT_THAT(errorOf(KnownFailures::parse(Bad, "known")),
                  StartsWith("known:" + std::to_string(Line) + ": "))
          << Bad;
    }
  EXPECT_THAT(errorOf(parseKnown("signature: crash * dag: *")),
              StartsWith("known:2: this signature needs"));
}

} // namespace
} // namespace iselfuzz
