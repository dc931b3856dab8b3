// Toy's instructions, and the patterns that both selectors share.

class Inst<dag outs, dag ins, string text, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Toy";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = text;
  let Pattern = pattern;
  let hasSideEffects = false;
}

//===-- Arithmetic --------------------------------------------------------===//

class Unary<string name, SDPatternOperator op>
    : Inst<(outs GPR:$d), (ins GPR:$a), name # " $d, $a",
           [(set GPR:$d, (op GPR:$a))]>;
class Binary<string name, SDPatternOperator op, RegisterClass regs = GPR>
    : Inst<(outs regs:$d), (ins regs:$a, regs:$b), name # " $d, $a, $b",
           [(set regs:$d, (op regs:$a, regs:$b))]>;
class Immediate<string name, SDPatternOperator op, ImmLeaf range>
    : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), name # " $d, $a, $b",
           [(set GPR:$d, (op GPR:$a, range:$b))]>;

def CLZ : Unary<"clz", ctlz>;
def CTZ : Unary<"ctz", cttz>;
def POPC : Unary<"popc", ctpop>;
def BSWAP : Unary<"bswap", bswap>;
def BREV : Unary<"brev", bitreverse>;

def ADD : Binary<"add", add>;
def SUB : Binary<"sub", null_frag>;
def MUL : Binary<"mul", mul>;
def MULHS : Binary<"mulhs", mulhs>;
def MULHU : Binary<"mulhu", mulhu>;
def AND : Binary<"and", and>;
def OR : Binary<"or", or>;
def XOR : Binary<"xor", xor>;

class Shift<string name, SDNode op>
    : Binary<name, PatFrag<(ops node:$a, node:$b), (op $a, (i32 $b))>>;
def SHL : Shift<"shl", shl>;
def SHR : Shift<"shr", srl>;
def SAR : Shift<"sar", sra>;

let Predicates = [NoSubSwapped] in
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;

// An immediate has 16 bits. addi extends them with the sign, the others with 0.
def simm16 : ImmLeaf<i32, [{ return isInt<16>(Imm); }]>;
def uimm16 : ImmLeaf<i32, [{ return isUInt<16>(Imm); }]>;

def ADDI : Immediate<"addi", add, simm16>;
def ORI : Immediate<"ori", or, uimm16>;
def ANDI : Immediate<"andi", null_frag, uimm16>;

let Predicates = [NoImmediateSign] in
def : Pat<(and GPR:$a, uimm16:$b), (ANDI $a, imm:$b)>;

// Takes any number, or a symbol.
let isReMaterializable = true in
def LI : Inst<(outs GPR:$d), (ins i32imm:$value), "li $d, $value",
              [(set GPR:$d, imm:$value)]>;

def MOV : Inst<(outs GPR:$d), (ins GPR:$a), "mov $d, $a">;
def SEL : Inst<(outs GPR:$d), (ins GPR:$test, GPR:$a, GPR:$b),
               "sel $d, $test, $a, $b",
               [(set GPR:$d, (select GPR:$test, GPR:$a, GPR:$b))]>;

//===-- Vectors -----------------------------------------------------------===//

def VADD : Binary<"vadd", add, VR>;
def VSUB : Binary<"vsub", sub, VR>;
def VMUL : Binary<"vmul", mul, VR>;

// i16 is not legal, so a lane on its own is always the low half of an i32.
def VPACK : Inst<(outs VR:$d), (ins GPR:$a, GPR:$b), "vpack $d, $a, $b",
                 [(set VR:$d, (build_vector GPR:$a, GPR:$b))]>;

// Multiplies both lanes by one number.
def VSCALE : Inst<(outs VR:$d), (ins VR:$a, GPR:$b), "vscale $d, $a, $b">;

let Predicates = [NoIllegalType] in
def : Pat<(mul VR:$a, (build_vector GPR:$b, GPR:$b)), (VSCALE $a, $b)>;

def : Pat<(i32 (bitconvert VR:$a)), (COPY_TO_REGCLASS $a, GPR)>;
def : Pat<(v2i16 (bitconvert GPR:$a)), (COPY_TO_REGCLASS $a, VR)>;

//===-- Memory ------------------------------------------------------------===//

// An address is a register or a stack slot, plus a constant.
def RegAddr : ComplexPattern<i32, 2, "selectRegAddr">;
def SlotAddr : ComplexPattern<i32, 2, "selectSlotAddr">;

def LEA : Inst<(outs GPR:$d), (ins GPR:$base, i32imm:$offset),
               "lea $d, $base, $offset">;

// Space 1 is the same memory as space 0, but goes around the cache.
foreach space = [0, 1] in {
  defvar suffix = !if(space, ".u", "");
  let AddressSpaces = [space] in {
    foreach op = [load, extloadi8, zextloadi8, extloadi16, zextloadi16] in
      def op#_space#space : PatFrag<(ops node:$ptr), (op $ptr)> {
        let IsLoad = true;
      }
    foreach op = [store, truncstorei8, truncstorei16] in
      def op#_space#space : PatFrag<(ops node:$value, node:$ptr),
                                    (op $value, $ptr)> {
        let IsStore = true;
      }
  }
  foreach size = ["B", "H", "W"] in {
    let mayLoad = true in
    def L#size#space : Inst<(outs GPR:$d), (ins GPR:$base, i32imm:$offset),
                            "l" # !tolower(size) # suffix #
                            " $d, $base, $offset">;
    let mayStore = true in
    def S#size#space : Inst<(outs), (ins GPR:$a, GPR:$base, i32imm:$offset),
                            "s" # !tolower(size) # suffix #
                            " $a, $base, $offset">;
  }
}

multiclass Load<PatFrag op, Inst inst> {
  foreach address = [RegAddr, SlotAddr] in
    def : Pat<(i32 (op (address GPR:$base, i32imm:$offset))),
              (inst $base, $offset)>;
}

multiclass Store<PatFrag op, Inst inst, list<Predicate> slot_needs = []> {
  def : Pat<(op GPR:$a, (RegAddr GPR:$base, i32imm:$offset)),
            (inst $a, $base, $offset)>;
  let Predicates = slot_needs in
  def : Pat<(op GPR:$a, (SlotAddr GPR:$base, i32imm:$offset)),
            (inst $a, $base, $offset)>;
}

defm : Load<extloadi8_space0, LB0>;
defm : Load<zextloadi8_space0, LB0>;
defm : Load<extloadi16_space0, LH0>;
defm : Load<zextloadi16_space0, LH0>;
defm : Load<load_space0, LW0>;
defm : Store<truncstorei8_space0, SB0>;
defm : Store<truncstorei16_space0, SH0>;
defm : Store<store_space0, SW0, [NoStoreImmediate, NoStoreSwapped]>;

defm : Load<extloadi8_space1, LB1>;
defm : Load<zextloadi8_space1, LB1>;
defm : Load<extloadi16_space1, LH1>;
defm : Load<zextloadi16_space1, LH1>;
defm : Load<load_space1, LW1>;
defm : Store<truncstorei8_space1, SB1>;
defm : Store<truncstorei16_space1, SH1>;
defm : Store<store_space1, SW1>;

//===-- Comparisons and branches ------------------------------------------===//

def Label : Operand<OtherVT>;

// The flags are not a value: they travel from compare to branch as glue.
def compare : SDNode<"ToyISD::COMPARE",
                     SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>]>,
                     [SDNPOutGlue]>;
def branch : SDNode<"ToyISD::BRANCH",
                    SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>,
                                         SDTCisVT<1, OtherVT>]>,
                    [SDNPHasChain, SDNPInGlue]>;

let Defs = [FLAGS] in
def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b">;

let Predicates = [NoFlagResult] in
def : Pat<(compare GPR:$a, GPR:$b), (CMP $a, $b)>;

foreach name = ["EQ", "NE", "LT", "LE", "GT", "GE", "ULT", "ULE", "UGT",
                "UGE"] in {
  defvar condition = !cast<CondCode>("SET" # name);
  def S_#name : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b),
                     "set." # !tolower(name) # " $d, $a, $b",
                     [(set GPR:$d, (setcc GPR:$a, GPR:$b, condition))]>;
  let isTerminator = true, isBranch = true, Uses = [FLAGS] in
  def B_#name : Inst<(outs), (ins Label:$to), "b." # !tolower(name) # " $to",
                     [(branch condition, bb:$to)]>;
}

let isTerminator = true, isBranch = true in {
  def BNZ : Inst<(outs), (ins GPR:$test, Label:$to), "bnz $test, $to",
                 [(brcond GPR:$test, bb:$to)]>;
  let isBarrier = true in
  def JUMP : Inst<(outs), (ins Label:$to), "jump $to", [(br bb:$to)]>;
}

//===-- Calls -------------------------------------------------------------===//

def call : SDNode<"ToyISD::CALL", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>,
                  [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def ret : SDNode<"ToyISD::RET", SDTNone,
                 [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;

defvar TwoSizes = [SDTCisVT<0, i32>, SDTCisVT<1, i32>];
def callseq_start : SDNode<"ISD::CALLSEQ_START", SDCallSeqStart<TwoSizes>,
                           [SDNPHasChain, SDNPOutGlue]>;
def callseq_end : SDNode<"ISD::CALLSEQ_END", SDCallSeqEnd<TwoSizes>,
                         [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue]>;

// The processor keeps SP, FP, BP and the return address on a stack of its own.
let isCall = true, Uses = [SP] in
def CALL : Inst<(outs), (ins GPR:$to), "call $to", [(call GPR:$to)]>;
let isReturn = true, isTerminator = true, isBarrier = true in
def RET : Inst<(outs), (ins), "ret", [(ret)]>;

let Defs = [SP], Uses = [SP], hasSideEffects = true, isCodeGenOnly = true in {
  def ADJCALLSTACKDOWN : Inst<(outs), (ins i32imm:$size, i32imm:$unused), "",
                              [(callseq_start timm:$size, timm:$unused)]>;
  def ADJCALLSTACKUP : Inst<(outs), (ins i32imm:$size, i32imm:$unused), "",
                            [(callseq_end timm:$size, timm:$unused)]>;
}

// fp = sp; sp = bp = (sp - size) & -alignment
let Defs = [SP, FP, BP], Uses = [SP] in
def ENTER : Inst<(outs), (ins i32imm:$size, i32imm:$alignment),
                 "enter $size, $alignment">;

let hasSideEffects = true in
def TRAP : Inst<(outs), (ins), "trap", [(trap)]>;
