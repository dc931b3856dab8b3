// The functions of LLVM that target/ hooks into, by their mangled names.
// cmake/LinkLLVM.cmake has the linker wrap each name that it finds here.

#pragma once

#include "llvm/Config/llvm-config.h"

// clang-format off
#define LEGALIZE_STEP "_ZN4llvm15LegalizerHelper17legalizeInstrStepERNS_12MachineInstrERNS_20LostDebugLocObserverE"
#define COMBINE_ARTIFACT "_ZN4llvm28LegalizationArtifactCombiner21tryCombineInstructionERNS_12MachineInstrERNS_15SmallVectorImplIPS1_EERNS_20GISelObserverWrapperE"
#define SELECT_FUNCTION "_ZN4llvm16SelectionDAGISel20runOnMachineFunctionERNS_15MachineFunctionE"
#define PRINT_NODE "_ZNK4llvm6SDNode10printrFullERNS_11raw_ostreamEPKNS_12SelectionDAGE"
#define LEGALIZE_TYPES "_ZN4llvm12SelectionDAG13LegalizeTypesEv"
#define LEGALIZE_VECTORS "_ZN4llvm12SelectionDAG15LegalizeVectorsEv"
#define FILL_NAME_TABLES "_ZN4llvm23PerTargetMIParsingState20initNames2RegClassesEv"
#define DESTROY_NAME_TABLES "_ZN4llvm23PerTargetMIParsingStateD2Ev"

#if LLVM_VERSION_MAJOR >= 22
#define REPORT_FAILURE "_ZN4llvm18reportGISelFailureERNS_15MachineFunctionERNS_32MachineOptimizationRemarkEmitterEPKcNS_9StringRefERKNS_12MachineInstrE"
#define IF_REPORT_TAKES_CONFIG(...)
#else
#define REPORT_FAILURE "_ZN4llvm18reportGISelFailureERNS_15MachineFunctionERKNS_16TargetPassConfigERNS_32MachineOptimizationRemarkEmitterEPKcNS_9StringRefERKNS_12MachineInstrE"
#define IF_REPORT_TAKES_CONFIG(...) __VA_ARGS__,
#endif

#if LLVM_VERSION_MAJOR >= 23
#define CONSTRAIN "_ZN4llvm16RegisterBankInfo24constrainGenericRegisterENS_8RegisterERKNS_15MCRegisterClassERNS_19MachineRegisterInfoE"
#define MATCH_NODE "_ZN4llvm16SelectionDAGISel16SelectCodeCommonEPNS_6SDNodeEPKhjS4_"
#define IF_MATCH_TAKES_LISTS(...) , __VA_ARGS__
#else
#define CONSTRAIN "_ZN4llvm16RegisterBankInfo24constrainGenericRegisterENS_8RegisterERKNS_19TargetRegisterClassERNS_19MachineRegisterInfoE"
#define MATCH_NODE "_ZN4llvm16SelectionDAGISel16SelectCodeCommonEPNS_6SDNodeEPKhj"
#define IF_MATCH_TAKES_LISTS(...)
#endif
// clang-format on
