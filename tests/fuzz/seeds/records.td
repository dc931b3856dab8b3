// A little of what type inference reads: LLVM's own classes dump to megabytes.
class ValueType<int size, int value> {
  int Size = size;
  int Value = value;
  int nElem = 1;
  bit isInteger = 1;
}
class RegisterClass<list<ValueType> types> { list<ValueType> RegTypes = types; }
class SDTCisSameAs { int OperandNum = 0; int OtherOperandNum = 1; }
class SDTypeProfile {
  int NumResults = 1;
  int NumOperands = 2;
  list<SDTCisSameAs> Constraints = [SDTCisSameAs<>];
}
class SDNode { SDTypeProfile TypeProfile = SDTypeProfile<>; }
class PatFrags<dag operands, dag body> { dag Operands = operands; list<dag> Fragments = [body]; }
class Pattern<dag source> { dag PatternToMatch = source; }

def i16 : ValueType<16, 1>;
def i32 : ValueType<32, 2>;
def GPR : RegisterClass<[i32]>;
def add : SDNode;
def ops;
def node;
def twice : PatFrags<(ops node:$a), (add node:$a, node:$a)>;
def : Pattern<(i32 (add (twice GPR:$a), (i16 7)))>;
