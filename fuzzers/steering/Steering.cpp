#include "fuzzers/steering/Steering.h"

#include "target/ops/Operation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/DJB.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace iselfuzz {

static constexpr int64_t FormatVersion = 1;

/// A trait that nothing is known of fails one program in twenty.
static constexpr double PriorLogOdds = -3;
/// Keeps every term able to recover from a wrong start.
static constexpr float MinVariance = 0.01F;

std::string makeTrait(StringRef FeatureSet, StringRef Operation,
                      ArrayRef<StringRef> TypeWords) {
  std::string Trait = (FeatureSet + ":" + Operation).str();
  for (StringRef Word : TypeWords)
    Trait.append(" ").append(Word);
  return Trait;
}

StringRef withoutFeatureSet(StringRef Trait) {
  return Trait.substr(Trait.split(' ').first.rfind(':') + 1);
}

static StringRef operationIn(StringRef Trait) {
  return withoutFeatureSet(Trait).split(' ').first;
}

/// The compiler names generic opcodes, which stand for their IR too.
static bool namesOperation(StringRef Complaint, StringRef Trait) {
  StringRef Name = operationIn(Trait);
  return any_of(split(Complaint, ' '), [&](StringRef Word) {
    const Operation &Named = operationNamed(Word);
    return Named.Generic && Named.name() == Word &&
           (Name == Word || Name == Named.IR.name());
  });
}

SmallVector<Steering::Term, 12> Steering::priorTermsOf(StringRef Trait) {
  auto [Head, Types] = Trait.split(' ');
  StringRef Operation = operationIn(Trait);
  StringRef FeatureSet = Head.drop_back(Operation.size());
  StringRef Family = Types.split(' ').first;

  SmallVector<Term, 12> Prior;
  auto Add = [&](float Variance, StringRef Subject, StringRef TypeWords) {
    Prior.push_back({djbHash(TypeWords, ~djbHash(Subject)), 0, Variance});
  };
  Add(2, Operation, "");
  for (StringRef Word : split(Types, ' ')) {
    if (Word.empty())
      continue;
    StringRef SoFar = Types.take_front(Word.end() - Types.begin());
    Add(0.7F, "", SoFar);
    Add(2, Operation, SoFar);
  }
  // Feature sets differ mostly in whole families of types or operations.
  if (FeatureSet.size() > 1) {
    Add(0.3F, FeatureSet, Family);
    Add(0.7F, Head, Family);
  }
  return Prior;
}

size_t Steering::positionOf(uint32_t Key) const {
  return partition_point(Terms, [&](const Term &T) { return T.Key < Key; }) -
         Terms.begin();
}

double Steering::failureChance(StringRef Trait) const {
  double LogOdds = PriorLogOdds;
  for (const Term &Prior : priorTermsOf(Trait))
    if (size_t At = positionOf(Prior.Key);
        At < Terms.size() && Terms[At].Key == Prior.Key)
      LogOdds += Terms[At].Mean;
  return 1 / (1 + std::exp(-std::clamp(LogOdds, -12.0, 12.0)));
}

double Steering::survivalChance(ArrayRef<std::string> Traits) const {
  double Survival = 1;
  for (StringRef Trait : Traits)
    Survival *= 1 - failureChance(Trait);
  return Survival;
}

double Steering::weight(StringRef Trait) const {
  double Survival = 1 - failureChance(Trait);
  return std::max(MinWeight, Survival * Survival);
}

/// One step of a Kalman filter over the trait's terms, taken as independent.
void Steering::learn(StringRef Trait, double Surprise, double Information) {
  SmallVector<Term, 12> Own = priorTermsOf(Trait);
  double Spread = 0;
  for (const Term &Prior : Own) {
    size_t At = positionOf(Prior.Key);
    if (At == Terms.size() || Terms[At].Key != Prior.Key)
      Terms.insert(Terms.begin() + At, Prior);
    Spread += Terms[At].Variance;
  }
  // Far from the truth the slope says little, and a full step would overshoot.
  Information = std::max(Information, Surprise * Surprise / 8);
  for (const Term &Prior : Own) {
    Term &Known = Terms[positionOf(Prior.Key)];
    double Gain = Known.Variance / (1 + Information * Spread);
    Known.Mean += Gain * Surprise;
    Known.Variance =
        std::max<float>(MinVariance, Known.Variance * (1 - Gain * Information));
  }
}

void Steering::record(ArrayRef<std::string> Traits, bool Failed,
                      StringRef Complaint) {
  // Not certainty: the legalizer makes instructions that the case never had.
  constexpr double NamedOdds = 25;
  SmallVector<StringRef, 32> Distinct(Traits);
  sort(Distinct);
  Distinct.erase(unique(Distinct), Distinct.end());

  SmallVector<double, 32> Chances, Suspicions;
  for (StringRef Trait : Distinct) {
    Chances.push_back(failureChance(Trait));
    Suspicions.push_back(-std::log1p(-Chances.back()) *
                         (namesOperation(Complaint, Trait) ? NamedOdds : 1));
  }
  double Total = std::accumulate(Suspicions.begin(), Suspicions.end(), 0.0);
  for (auto [Trait, Chance, Suspicion] :
       zip_equal(Distinct, Chances, Suspicions)) {
    // A failure tells nothing of the traits that did not stop the compiler.
    double Share = Failed ? Suspicion / Total : 1;
    learn(Trait, Share * (Failed - Chance), Share * Chance * (1 - Chance));
  }
}

std::string Steering::encode() const {
  return {reinterpret_cast<const char *>(Terms.data()),
          Terms.size() * sizeof(Term)};
}

Steering Steering::decode(StringRef Encoded) {
  Steering Model;
  Model.Terms.resize(Encoded.size() / sizeof(Term));
  if (!Model.Terms.empty())
    std::memcpy(Model.Terms.data(), Encoded.data(),
                Model.Terms.size() * sizeof(Term));
  return Model;
}

void mapFields(JSONFields &Fields, Steering &Model) {
  using Term = Steering::Term;
  std::string Text = encodeBase64(Model.encode());
  Fields.version(FormatVersion);
  Fields.required("terms", Text);
  std::vector<char> Bytes;
  bool IsWhole = !errorToBool(decodeBase64(Text, Bytes)) &&
                 Bytes.size() % sizeof(Term) == 0;
  Steering Read = Steering::decode({Bytes.data(), Bytes.size()});
  auto IsSane = [](const Term &T) {
    return std::isfinite(T.Mean) && std::isfinite(T.Variance) && T.Variance > 0;
  };
  auto ByKey = [](const Term &A, const Term &B) { return A.Key < B.Key; };
  Fields.check(IsWhole && all_of(Read.Terms, IsSane) &&
                   is_sorted(Read.Terms, ByKey),
               "terms", "damaged steering model");
  if (Fields.Reader && Fields.IsGood)
    Model = std::move(Read);
}

} // namespace iselfuzz
