// The reduction passes, and the order in which they run.
//
// A pass walks over a case, asks its Picker at each edit that it could make,
// and makes those that are picked. It need not keep the case valid, defined or
// failing, but each edit must lead towards an end.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

class IRCase;
class MIRCase;

/// Numbers a pass's edits, and picks those from Begin up to End.
struct Picker {
  unsigned Begin = 0, End = 0;
  /// How many edits have been offered.
  unsigned Count = 0;

  bool operator()() {
    ++Count;
    return Count > Begin && Count <= End;
  }
};

// ir/IRStructure.cpp
void dropEffects(IRCase &Case, Picker &Pick);
void dropParameters(IRCase &Case, Picker &Pick);
void foldBranches(IRCase &Case, Picker &Pick);
void mergeBlocks(IRCase &Case, Picker &Pick);
void returnEarly(IRCase &Case, Picker &Pick);
void storeEarly(IRCase &Case, Picker &Pick);
void inlineCalls(IRCase &Case, Picker &Pick);

// ir/IRValues.cpp
void replaceByParameters(IRCase &Case, Picker &Pick);
void replaceByIndirectInputs(IRCase &Case, Picker &Pick);
void replaceByOperands(IRCase &Case, Picker &Pick);
void replaceByConstants(IRCase &Case, Picker &Pick);
void simplifyConstants(IRCase &Case, Picker &Pick);
void dropDecorations(IRCase &Case, Picker &Pick);

// ir/IRTypes.cpp
void dropLanes(IRCase &Case, Picker &Pick);
void simplifyScalarTypes(IRCase &Case, Picker &Pick);

// mir/MIRStructure.cpp
void dropEffects(MIRCase &Case, Picker &Pick);
void dropParameters(MIRCase &Case, Picker &Pick);
void foldBranches(MIRCase &Case, Picker &Pick);
void mergeBlocks(MIRCase &Case, Picker &Pick);
void returnEarly(MIRCase &Case, Picker &Pick);
void replaceByParameters(MIRCase &Case, Picker &Pick);

// mir/MIRValues.cpp
void dropDecorations(MIRCase &Case, Picker &Pick);
void repeatFirstPiece(MIRCase &Case, Picker &Pick);
void replaceByOperands(MIRCase &Case, Picker &Pick);
void replaceByConstants(MIRCase &Case, Picker &Pick);
void simplifyConstants(MIRCase &Case, Picker &Pick);
void dropLanes(MIRCase &Case, Picker &Pick);
void simplifyScalarTypes(MIRCase &Case, Picker &Pick);

// ConfigurationPasses.cpp
void simplifyProcessor(FailingCase &Failing, Picker &Pick);
void dropFeatures(FailingCase &Failing, Picker &Pick);
void lowerLevel(FailingCase &Failing, Picker &Pick);
void zeroInput(CallInput &Input, Picker &Pick);
void simplifyArguments(CallInput &Input, Picker &Pick);
void shortenBuffers(CallInput &Input, Picker &Pick);

template <typename Case> struct ReductionPass {
  void (*Edit)(Case &, Picker &);
  /// Whether it can make many of its edits at once.
  bool InBulk = false;
};
inline constexpr bool Bulk = true;

/// These keep the values of what they leave. They run first, and on the failing
/// input alone, so that a large case's other bugs stay asleep.
inline constexpr ReductionPass<IRCase> IRCuts[] = {
    {dropEffects, Bulk},  {dropParameters, Bulk}, {foldBranches},
    {mergeBlocks, Bulk},  {inlineCalls},          {returnEarly},
    {replaceByParameters}};
inline constexpr ReductionPass<MIRCase> MIRCuts[] = {
    {dropEffects, Bulk}, {foldBranches},        {mergeBlocks},
    {returnEarly},       {replaceByParameters}, {dropParameters}};

/// After these, a miscompile may need a new input.
inline constexpr ReductionPass<IRCase> IRRewrites[] = {
    {dropDecorations, Bulk},
    {replaceByOperands},
    {storeEarly},
    {dropLanes},
    {simplifyScalarTypes},
    {replaceByConstants},
    {replaceByIndirectInputs},
    {simplifyConstants}};
inline constexpr ReductionPass<MIRCase> MIRRewrites[] = {
    {dropDecorations, Bulk}, {repeatFirstPiece, Bulk},
    {replaceByOperands},     {dropLanes},
    {simplifyScalarTypes},   {replaceByConstants},
    {simplifyConstants}};

/// These run last.
inline constexpr ReductionPass<FailingCase> FlagPasses[] = {
    {dropFeatures, Bulk}, {simplifyProcessor}, {lowerLevel}};
inline constexpr ReductionPass<CallInput> InputPasses[] = {
    {shortenBuffers}, {zeroInput, Bulk}, {simplifyArguments}};

} // namespace iselfuzz
