// What iselfuzz must know of an architecture that neither LLVM nor a profile
// tells. A file NAME.cpp in its folder defines the constant NAMEArchitecture,
// and the build finds it.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class CallBase;
class MCSubtargetInfo;
class Use;
class VectorType;
class WritableMemoryBuffer;
namespace object {
class ELFObjectFileBase;
} // namespace object
namespace jitlink {
class LinkGraph;
class Symbol;
struct PassConfiguration;
} // namespace jitlink
namespace orc {
class SymbolStringPool;
} // namespace orc
} // namespace llvm

namespace iselfuzz {

class Runner;
struct TargetSpec;

/// Vector registers whose length is the processor's choice.
struct VectorLengths {
  /// The feature that brings them, or "" if there are none.
  StringRef Feature;
  /// With "min" or "max" after it, llc's option that promises a length.
  StringRef OptionStem;
  /// The most bits that QEMU has, and the property of its -cpu that sets them.
  unsigned Longest = 0;
  StringRef QemuProperty;
  unsigned BitsPerQemuUnit = 1;
  unsigned BitsPerVScale = 128;
  /// With a number of bits for {0}, the feature that promises as many.
  const char *LengthFeature = "";
  /// How much of the generated MIR is scalable. GlobalISel may have little yet.
  double ShareOfMIR = 0.02;
};

/// What LLVM's tables do not say of the target's own intrinsics.
struct IntrinsicRules {
  /// The lanes of each operand, or of the result.
  using Lanes = SmallVector<APInt, 1>;

  /// Whether an operand must be a constant though it is not marked immarg.
  bool (*IsUnmarkedImmediate)(const CallBase &Call, unsigned Index) =
      [](const CallBase &, unsigned) { return false; };
  /// Whether the first operand only supplies the lanes that are not computed.
  bool (*HasPassThrough)(const CallBase &Call) = [](const CallBase &) {
    return false;
  };
  /// Sets the bits of \p Open that the call leaves undefined, though a machine
  /// always gives the same for them. False if nothing can be said of the call.
  bool (*FindOpenBits)(const CallBase &Call, ArrayRef<Lanes> Operands,
                       Lanes &Open) = [](const CallBase &, ArrayRef<Lanes>,
                                         Lanes &) { return true; };

  // The rest is for generating calls.

  /// How the names of those for scalable vectors start.
  StringRef ScalablePrefix = "";
  /// How many are left, roughly, on a processor that has no such vectors.
  double ShareWithoutScalable = 0.4;
  /// A backend may accept an immediate that no instruction can hold, so none
  /// greater is tried.
  unsigned MaxImmediate = 1;
  /// How many fields the tuple has that \p Name is overloaded on, or 0.
  unsigned (*TupleFields)(StringRef Name) = [](StringRef) { return 0U; };
  /// Corrects the immediates of a call on vectors like \p Main, which may be
  /// null. False if it breaks a rule that the backend may not enforce.
  bool (*Complete)(CallBase &Call, VectorType *Main) =
      [](CallBase &, VectorType *) { return true; };
};

/// Inline assembly that can be run as a lone call.
struct AssemblyRules {
  /// A pattern for the instructions that read nothing but their operands, and
  /// write nothing but $0 and Clobbers.
  StringRef PureInstruction = "";
  /// What the constraints must end in.
  StringRef Clobbers = "";
  /// One of them, for the constraints "=r,0,r".
  StringRef Example = "";
};

/// How to read the floating-point exceptions that have been raised.
struct ExceptionFlags {
  /// Inline assembly that leaves them in $0, or "".
  StringRef Read = "";
  /// The bit for each of APFloat::opStatus, from invalid to inexact.
  std::array<uint8_t, 5> Bits = {};
};

/// What the linkers lack or get wrong. The first three are for JITLink, and may
/// be null.
struct LinkCorrections {
  using GraphOrError = Expected<std::unique_ptr<jitlink::LinkGraph>>;
  using NamePool = std::shared_ptr<orc::SymbolStringPool>;

  /// In place of readLinkGraph. May change the bytes of the object.
  GraphOrError (*Read)(WritableMemoryBuffer &Object,
                       const NamePool &Names) = nullptr;
  void (*AddPasses)(jitlink::PassConfiguration &Passes) = nullptr;
  /// The bits that a pointer to a symbol has beside its address.
  uint64_t (*PointerBits)(const jitlink::Symbol &S) = nullptr;
  /// Whether only JITLink's stubs can call the runner's helpers.
  bool (*HelpersNeedStubs)(const Triple &Machine) = [](const Triple &) {
    return false;
  };
  /// Changes the linked code of the caller, so that a known bug of the backend
  /// in passing values does not keep each such function from being run.
  void (*MendCaller)(MutableArrayRef<char> Code) = nullptr;
  /// Why the emulator would go wrong on the code of \p Object, or "".
  StringRef (*WhyNotRunnable)(const object::ELFObjectFileBase &Object) =
      [](const object::ELFObjectFileBase &) { return StringRef(); };
};

struct Architecture {
  bool (*Matches)(const Triple &Machine) = nullptr;
  /// Code can call the helpers of a runner whose triple has the same answer.
  /// \p Options are llc's. If null, the triples' environments must be the same.
  StringRef (*CallingStandard)(const Triple &Machine,
                               ArrayRef<std::string> Options) = nullptr;
  /// For an architecture whose code does not run as a program for Linux.
  Expected<std::unique_ptr<Runner>> (*StartRunner)(const TargetSpec &Spec) =
      nullptr;
  /// The values of -target-abi that only name what its runners follow anyway.
  std::array<StringRef, 2> UsualABIs = {};
  /// For a backend that only warns of an ABI that it does not know.
  bool (*KnowsABI)(StringRef ABI, const Triple &Machine) =
      [](StringRef, const Triple &) { return true; };
  /// What code needs under an option of llc that no runner gives it, or "".
  StringRef (*NeedUnderOption)(StringRef Name, StringRef Value) =
      [](StringRef, StringRef) { return StringRef(); };
  /// Whether GlobalISel, which the backend has, takes no function there.
  bool (*RefusesGlobalISel)(const MCSubtargetInfo &Processor) =
      [](const MCSubtargetInfo &) { return false; };
  /// Other backends refuse tailcc, or most musttail calls, by design.
  bool GuaranteesTailCalls = false;
  /// The processor that the backend takes for "", if its MC layer does not.
  StringRef (*DefaultCPU)(const Triple &Machine) = [](const Triple &) {
    return StringRef();
  };
  /// Whether the environments eabi and gnueabi change nothing.
  bool IgnoresEABI = false;
  /// The pointer-sized words in a va_list. 0 if va_arg is not lowered.
  unsigned (*VaListWords)(const Triple &Machine) = [](const Triple &) {
    return 1U;
  };
  /// Whether a processor may take the quiet bit of a NaN the other way round,
  /// which the LangRef says that LLVM does not model.
  bool MayInvertQuietBit = false;
  /// The features that a processor must really have, since without them it
  /// takes their instructions for others. Null if that is not known.
  const char *SilentFeatures = nullptr;
  /// Its calling conventions beside C's, fastcc and tailcc.
  std::vector<CallingConv::ID> (*Conventions)(const Triple &Machine) =
      [](const Triple &) { return std::vector<CallingConv::ID>(); };
  /// llc's options for the other relocation and code models that can be run.
  std::vector<StringRef> (*Models)(const Triple &Machine) = [](const Triple &) {
    return std::vector<StringRef>();
  };
  ExceptionFlags (*Exceptions)(const Triple &Machine) = [](const Triple &) {
    return ExceptionFlags();
  };
  VectorLengths Vectors = {};
  AssemblyRules Assembly = {};
  IntrinsicRules Intrinsics = {};
  LinkCorrections Linking = {};
};

/// One with the defaults, if no folder has a file for \p Machine.
const Architecture &architectureOf(const Triple &Machine);

/// What the objects of \p Machine are for: those with Thumb code are ARM's.
Triple::ArchType objectArchOf(const Triple &Machine);

/// Whether \p Operand is an intrinsic's, and must be a constant.
bool isImmediate(const Use &Operand);

} // namespace iselfuzz
