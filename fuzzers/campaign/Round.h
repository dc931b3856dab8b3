// The unit of a campaign's work.

#pragma once

#include "fuzzers/campaign/Guide.h"
#include "fuzzers/campaign/Novelty.h"
#include "fuzzers/shapes/Excerpts.h"
#include "fuzzers/steering/Steering.h"

namespace iselfuzz {

/// Programs that share a target and a level, and so their pass pipelines.
struct Round {
  uint64_t Index = 0;
  /// Its programs come from Source, or are mutants of Parents, or are Imports.
  const Generator *Source = nullptr;
  std::optional<size_t> Style;
  std::vector<SharedCase> Parents, Donors, Imports;
  /// What the mutant of each parent keeps, if those come from tests.
  std::vector<const Theme *> Themes;
  /// Whether the parents are shapes. New ones are then cut from ShapeSources,
  /// and take the places of some mutants.
  bool VariesShapes = false;
  std::vector<ShapeSource> ShapeSources = {};
  TargetSpec Target;
  unsigned OptLevel = 2;
  std::vector<Selector> Selectors = {};
  /// Whether a program that GlobalISel will fail on may go to the others alone.
  bool SparesGlobalISel = false;
  Tolerance Tolerates = {};
  /// Whether the baseline, if any, compiles each program, or only what fails.
  bool ComparesAll = true;
  uint64_t Seed = 0;
  unsigned Count = 0;
  Steering Steer;
  /// Set if Source is to make more programs than are judged.
  std::optional<Novelty> Judged;
  Focus Holds;
  /// Set if Source aims at patterns, in a guided campaign.
  std::shared_ptr<PatternAims> Aims = {};
  Walk Along;

  /// Where its programs come from, as a finding records it.
  StringRef origin() const {
    if (Source)
      return Source->Name;
    if (VariesShapes)
      return "shapes";
    return Imports.empty() ? "mutate" : "corpus";
  }
};

/// What is learnt from one round.
struct RoundReport {
  /// One for each program, in order.
  std::vector<Outcome> Outcomes;
  /// What making and judging them took.
  double Seconds = 0;
};

} // namespace iselfuzz
