// Toy is a 32-bit load/store machine with one vector type, <2 x i16>. This file
// describes it correctly. ToyMistakes.td adds the wrong patterns.

include "llvm/Target/Target.td"

//===-- Mistakes ----------------------------------------------------------===//

// -mattr=+NAME switches one on. The record is also a predicate for patterns.
class Mistake<string name, string getter, string what>
    : SubtargetFeature<name, getter, "true", what>,
      Predicate<"Subtarget->" # !tolower(!substr(getter, 0, 1)) #
                !substr(getter, 1) # "()">;

def BankOverlap : Mistake<"bank-overlap", "HasBankOverlap",
                          "Two register banks over overlapping classes">;
def FlagResult : Mistake<"flag-result", "HasFlagResult",
                         "A pattern expects a result that its node lacks">;
def StoreImmediate : Mistake<"store-immediate", "HasStoreImmediate",
                             "A store pattern takes a stack slot for a number">;
def StoreSwapped : Mistake<"store-swapped", "HasStoreSwapped",
                           "A store pattern has value and pointer swapped">;
def IllegalType : Mistake<"illegal-type", "HasIllegalType",
                          "A pattern needs a type that no register holds">;
def UnmergeIndex : Mistake<"unmerge-index", "HasUnmergeIndex",
                           "G_UNMERGE_VALUES has its type indices mixed up">;
def SubSwapped : Mistake<"sub-swapped", "HasSubSwapped",
                         "A pattern has its operands swapped">;
def ImmediateSign : Mistake<"immediate-sign", "HasImmediateSign",
                            "An immediate has the wrong extension">;
def OrForAdd : Mistake<"or-for-add", "HasOrForAdd",
                       "A DAG combine joins terms whose bits may overlap">;

// For the right pattern that a wrong one replaces.
class Without<Mistake mistake> : Predicate<"!" # mistake.CondString>;
def NoFlagResult : Without<FlagResult>;
def NoStoreImmediate : Without<StoreImmediate>;
def NoStoreSwapped : Without<StoreSwapped>;
def NoIllegalType : Without<IllegalType>;
def NoSubSwapped : Without<SubSwapped>;
def NoImmediateSign : Without<ImmediateSign>;

//===-- Registers ---------------------------------------------------------===//

let Namespace = "Toy" in {
  foreach n = 0...11 in
    def R#n : Register<"r"#n>;
  def SP : Register<"sp">; // The top of the stack.
  def FP : Register<"fp">; // SP as the caller left it, where its arguments lie.
  def BP : Register<"bp">; // The function's own stack slots.
  def FLAGS : Register<"flags">;
}

def GPR : RegisterClass<"Toy", [i32], 32,
                        (add (sequence "R%u", 0, 11), SP, FP, BP)>;
// Vector instructions can name the first eight only.
def VR : RegisterClass<"Toy", [v2i16], 32, (sequence "R%u", 0, 7)>;

// It covers GPR's subclasses too.
def WordBank : RegisterBank<"Word", [GPR]>;

// Only bank-overlap uses these two.
def AR : RegisterClass<"Toy", [i32], 32, (sub GPR, VR)>;
def AddressBank : RegisterBank<"Address", [AR]>;

// A call may change every register that can be allocated.
def CSR : CalleeSavedRegs<(add)>;

//===-- The target --------------------------------------------------------===//

include "ToyInstructions.td"

#ifdef SINCE_LLVM_22
defm : RemapAllTargetPseudoPointerOperands<GPR>;
#endif

def : ProcessorModel<"generic", NoSchedModel, []>;

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
