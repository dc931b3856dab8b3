// Toy with its wrong patterns, each behind the feature that switches it on.
// Two more mistakes are in C++: bank-overlap in ToyRegisterBankInfo.cpp, and
// unmerge-index in ToyLegalizerInfo.cpp.

include "Toy.td"

// Lowering gives ToyISD::COMPARE no result but its glue.
def compare_with_result : SDNode<"ToyISD::COMPARE", SDTIntBinOp, [SDNPOutGlue]>;
let Defs = [FLAGS] in
def SUBS : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "subs $d, $a, $b">;

let Predicates = [FlagResult] in
def : Pat<(compare_with_result GPR:$a, GPR:$b), (SUBS $a, $b)>;

// A stack slot is a frame index, which is no immediate.
let Predicates = [StoreImmediate] in
def : Pat<(store_space0 GPR:$a, (i32 imm:$slot)), (SW0 $a, BP, imm:$slot)>;

// A store's value comes first, and its pointer second.
let Predicates = [StoreSwapped] in
def : Pat<(store_space0 (SlotAddr GPR:$base, i32imm:$offset), GPR:$a),
          (SW0 $a, $base, $offset)>;

// No i16 is left by the time that patterns are matched.
let Predicates = [IllegalType] in
def : Pat<(mul VR:$a, (build_vector (i16 (vector_extract VR:$b, 0)),
                                    (i16 (vector_extract VR:$b, 0)))),
          (VSCALE $a, (i32 (COPY_TO_REGCLASS $b, GPR)))>;

let Predicates = [SubSwapped] in
def : Pat<(sub GPR:$a, GPR:$b), (SUB $b, $a)>;

// andi extends its immediate with zeros.
let Predicates = [ImmediateSign] in
def : Pat<(and GPR:$a, simm16:$b), (ANDI $a, imm:$b)>;
