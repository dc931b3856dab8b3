// A target with sound patterns, for tests to add to. It leaves out LLVM's
// intrinsics, which take TableGen ten times as long as all the rest.

#define TEST_INTRINSICS_SUPPRESS_DEFS
include "llvm/Target/Target.td"

let Namespace = "Small" in
foreach name = ["R0", "F0", "V0"] in
  def name : Register<name>;

def GPR : RegisterClass<"Small", [i32], 32, (add R0)>;
def FPR : RegisterClass<"Small", [f32], 32, (add F0)>;
def VR : RegisterClass<"Small", [v2i16, v4i8], 32, (add V0)>;

class Inst<dag outs, dag ins, list<dag> pattern = []> : Instruction {
  let Namespace = "Small";
  let OutOperandList = outs;
  let InOperandList = ins;
  let Pattern = pattern;
}

def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b),
               [(set GPR:$d, (add GPR:$a, GPR:$b))]>;
def FADD : Inst<(outs FPR:$d), (ins FPR:$a, FPR:$b),
                [(set FPR:$d, (any_fadd FPR:$a, FPR:$b))]>;
def VMUL : Inst<(outs VR:$d), (ins VR:$a, VR:$b)>;
def : Pat<(v2i16 (mul VR:$a, VR:$b)), (VMUL $a, $b)>;

// No class holds i8 or i64, and neither pattern needs one to.
def SEXTB : Inst<(outs GPR:$d), (ins GPR:$a),
                 [(set GPR:$d, (sext_inreg GPR:$a, i8))]>;
def SHLI : Inst<(outs GPR:$d), (ins GPR:$a, i64imm:$b),
                [(set GPR:$d, (shl GPR:$a, (i64 imm:$b)))]>;

// TableGen ignores these casts.
def splat : PatFrag<(ops node:$a), (build_vector (i16 $a), (i16 $a))>;
def SPLAT : Inst<(outs VR:$d), (ins GPR:$a),
                 [(set (v2i16 VR:$d), (splat GPR:$a))]>;

// This is how a pattern is switched off, so its types do not count.
def OFF : Inst<(outs GPR:$d), (ins FPR:$a), [(set GPR:$d, (null_frag FPR:$a))]>;

def SmallInstrInfo : InstrInfo;
def Small : Target { let InstructionSet = SmallInstrInfo; }
