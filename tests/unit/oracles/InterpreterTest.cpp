#include "oracles/interp/Interpreter.h"

#include "target/exec/Arena.h"
#include "tests/unit/TestSupport.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"

#include <algorithm>

namespace iselfuzz {
namespace {

using testing::ElementsAre;

/// A function @f, whose statements may be parted by semicolons. Its parameters
/// %p and %q both point to one buffer, which holds the bytes 1 to 16.
struct Example {
  /// The result, or the start of "ub: REASON" or "inconclusive: REASON".
  StringRef Expected;
  StringRef Body;
  /// What else the module holds.
  StringRef Rest = "";
};

class InterpreterTest : public testing::Test {
protected:
  InterpreterTest() {
    Semantics.LLVMVersion = 22;
    Input.Buffers.push_back({arena::Buffers, {}, "declared"});
    for (uint8_t Byte = 1; Byte <= 16; ++Byte)
      Input.Buffers[0].Bytes.push_back(Byte);
    Input.Arguments.assign(2, {PointerType::get(Context, 0),
                               {Lane::exactly(APInt(64, arena::Buffers))}});
  }

  RefOutcome run(StringRef Body, StringRef Rest = "") {
    std::string Text =
        ("target datalayout = \"" + Layout + "\"\ndefine " + resultType(Body) +
         " @f(ptr %p, ptr %q) #0 {\n" + Body + "\n}\n" + Rest +
         "\nattributes #0 = {nounwind " + Attributes + "}")
            .str();
    std::ranges::replace(Text, ';', '\n');
    M = parseTestModule(Text, Context);
    EXPECT_FALSE(verifyModule(*M, &errs())) << Text;
    return interpret(*M->getFunction("f"), Input, Semantics, Options);
  }

  void check(std::initializer_list<Example> Examples) {
    // LLVM 19 lacks these, or has them as in OlderIntrinsics.
    static const Regex Recent(
        R"(captures\(|llvm\.(m..imumnum|modf|vector.splice\.[lr]|stepvector|)"
        R"(experimental.vector.extract.last|)"
        R"(lifetime.start\(ptr|masked.(load|scatter)\())");
    for (const Example &Each : Examples) {
      if (LLVM_VERSION_MAJOR < 22 && Recent.match(Each.Body))
        continue;
      RefOutcome Outcome = run(Each.Body, Each.Rest);
      if (Outcome.End == RefOutcome::Kind::Returned)
        EXPECT_EQ(formatValue(Outcome.Result), Each.Expected)
            << Each.Body.str();
      else
        EXPECT_THAT((Outcome.End == RefOutcome::Kind::Inconclusive
                         ? "inconclusive: "
                         : "ub: ") +
                        Outcome.Reason,
                    testing::StartsWith(Each.Expected.str()))
            << Each.Body.str();
    }
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  StringRef Layout = "e-i64:64", Attributes;
  CallInput Input;
  TargetSemantics Semantics;
  InterpreterOptions Options;

private:
  /// Of a body that ends in "ret TYPE %name". Otherwise void.
  static StringRef resultType(StringRef Body) {
    StringRef Returned = Body.rsplit("ret ").second;
    return Returned.contains('%') ? Returned.rsplit(' ').first : "void";
  }
};

// clang-format off
TEST_F(InterpreterTest, UnspecifiedBits) {
  check({
    {"i32 -3", "%g = freeze i32 poison; %h = shl i32 %g, 8; %a = or i32 %h, 255; %m = mul i32 %a, 3; %s = shl i32 %m, 24; %r = ashr i32 %s, 24; ret i32 %r"},
    {"i8 1 /* bits 0xF0 unspecified */", "%h = and i8 undef, -16; %r = add i8 %h, 1; ret i8 %r"},
    {"i1 true", "%h = lshr i32 undef, 8; %r = icmp slt i32 %h, 16777216; ret i1 %r"},
    {"i32 3", "%h = shl i32 undef, 8; %a = or i32 %h, 8; %r = call i32 @llvm.cttz(i32 %a, i1 true); ret i32 %r"},
    {"i8 4 /* bits 0x1 unspecified */", "%r = select i1 undef, i8 4, i8 5; ret i8 %r"},
    {"i8 poison", "%r = add nsw i8 undef, 1; ret i8 %r"},
    {"inconclusive: unspecified bits may", "%r = udiv i8 1, undef; ret i8 %r"},
    {"ub: divisor is poison", "%r = udiv i8 1, poison; ret i8 %r"},
    {"inconclusive: divisor may be poison", "%d = shl i8 1, undef; %r = udiv i8 1, %d; ret i8 %r"},
    {"ub: signed division overflows", "%r = srem i8 -128, -1; ret i8 %r"},
    {"inconclusive: branch condition depends", "br i1 undef, label %a, label %a; a: ret void"},
    {"ub: branch condition is poison", "br i1 poison, label %a, label %a; a: ret void"},
    {"<2 x i16> <i16 513, i16 poison>", "%r = bitcast <4 x i8> <i8 1, i8 2, i8 poison, i8 4> to <2 x i16>; ret <2 x i16> %r"},
  });
}

TEST_F(InterpreterTest, FloatingPointFreedoms) {
  check({
    {"float 0x7FF8000000000000 /* or another NaN */", "%r = fdiv float 0.0, 0.0; ret float %r"},
    {"half 0xHFC01", "%r = fneg half 0xH7C01; ret half %r"},
    {"i1 true", "%n = fdiv float 0.0, 0.0; %a = alloca float; store float %n, ptr %a; %l = load float, ptr %a; %m = fneg float %l; %r = fcmp uno float %m, 1.0; ret i1 %r"},
    {"i8 0", "%n = fdiv float 0.0, 0.0; %r = call i8 @llvm.fptosi.sat(float %n); ret i8 %r"},
    {"i1 false", "%n = fdiv float 0.0, 0.0; %r = call i1 @llvm.is.fpclass(float %n, i32 1); ret i1 %r"},
    {"i1 undef", "%n = fdiv float 0x7FF4000000000000, 1.0; %r = call i1 @llvm.is.fpclass(float %n, i32 1); ret i1 %r"},
    {"half 0xH7C00 /* bits 0x8000 unspecified */", "%r = fdiv nsz half 1.0, 0.0; ret half %r"},
    {"half poison", "%r = fmul ninf half 0xH7BFF, 2.0; ret half %r"},
    {"half poison", "%r = select nnan i1 true, half 1.0, half 0xH7E00; ret half %r"},
    {"half undef", "%r = fdiv arcp half 1.0, 3.0; ret half %r"},
    {"half undef", "%r = call half @llvm.minnum(half 0xH7C01, half 1.0); ret half %r"},
    {"half 0xH3C00", "%r = call half @llvm.minimumnum(half 0xH7C01, half 1.0); ret half %r"},
    {"half 0xH0000 /* bits 0x8000 unspecified */", "%r = call half @llvm.maxnum(half 0.0, half -0.0); ret half %r"},
    {"half 0xH8000", "%r = call half @llvm.minimum(half 0.0, half -0.0); ret half %r"},
    {"half 0xH0000", "%r = call half @llvm.maximumnum(half -0.0, half 0.0); ret half %r"},
    {"half 0xH6800", "%r = call half @llvm.vector.reduce.fadd(half 2048.0, <2 x half> <half 1.0, half 1.0>); ret half %r"},
    {"i32 -3", "%r = call i32 @llvm.lround(float -2.5); ret i32 %r"},
    {"inconclusive: the LangRef is unclear on lround and its kin with a result wider than libm's", "%r = call i128 @llvm.llrint(double -1.0); ret i128 %r"},
    {"i32 undef", "%r = call i32 @llvm.lrint(double 3.0e9); ret i32 %r"},
    {"fp128 0xLC908B2FB1366EA953FFF6A09E667F3BC", "%r = call fp128 @llvm.sqrt(fp128 0xL00000000000000004000000000000000); ret fp128 %r"},
    {"{ half, half } { half 0xHB800, half 0xHC000 }", "%r = call {half, half} @llvm.modf(half -2.5); ret {half, half} %r"},
    {"i1 false", "%r = fcmp oeq half 0xH0001, 0.0; ret i1 %r"},
    {"i16 1 /* bits 0x1 unspecified */", "store i16 0, ptr %p; %o = atomicrmw fadd ptr %p, half 0xH0001 monotonic, !amdgpu.ignore.denormal.mode !{}; %r = load i16, ptr %p; ret i16 %r"},
  });
  Attributes = R"("denormal-fp-math"="preserve-sign")";
  check({
    {"i1 undef", "%r = fcmp oeq half 0xH0001, 0.0; ret i1 %r"},
    {"half 0xH0000 /* bits 0x8001 unspecified */", "%r = call half @llvm.minimum(half 0.0, half 0xH0001); ret half %r"},
    {"half 0xHBC00", "%r = call half @llvm.minimum(half -1.0, half 0xH0001); ret half %r"},
    {"half 0xH0200 /* bits 0x200 unspecified */", "%r = fmul half 0xH0400, 0.5; ret half %r"},
  });
  Attributes = R"("no-nans-fp-math"="true")";
  check({{"inconclusive: a NaN", "%r = bitcast i16 -1 to half; ret half %r"}});
}

TEST_F(InterpreterTest, Memory) {
  check({
    {"i24 197121", "%r = load i24, ptr %p; ret i24 %r"},
    {"i8 1", "%r = load i8, ptr @declared; ret i8 %r", "@declared = external global i8"},
    {"inconclusive: no buffer for @other", "%r = load i8, ptr @other; ret i8 %r", "@other = external global i8"},
    {"inconclusive: unsupported: the absolute symbol", "%r = ptrtoint ptr @declared to i64; ret i64 %r", "@declared = external global i8, !absolute_symbol !{i64 0, i64 256}"},
    {"ub: access out of bounds", "%g = getelementptr i8, ptr %p, i64 16; store i8 0, ptr %g; ret void"},
    {"ub: misaligned", "%a = alloca i64, align 4; store i32 0, ptr %a, align 8; ret void"},
    {"ptr poison", "%r = getelementptr inbounds [2 x i8], ptr %p, i64 9, i64 -4; ret ptr %r"},
    {"ptr poison", "%g = getelementptr i8, ptr %p, i64 4; %r = getelementptr nuw i8, ptr %g, i64 -1; ret ptr %r"},
    {"i10 -511", "%r = load i10, ptr %p; ret i10 %r"},
    {"inconclusive: an odd-sized load", "%r = load i9, ptr %p; ret i9 %r"},
    {"inconclusive: an odd-sized load", "store i8 1, ptr %p; %r = load i1, ptr %p; ret i1 %r"},
    {"i8 5 /* bits 0xF8 unspecified */", "store i3 5, ptr %p; %r = load i8, ptr %p; ret i8 %r"},
    {"<3 x i1> <i1 undef, i1 poison, i1 undef>", "store <3 x i1> <i1 1, i1 poison, i1 0>, ptr %p; %r = load <3 x i1>, ptr %p; ret <3 x i1> %r"},
    {"i8 undef", "%a = alloca i8; %r = load i8, ptr %a; ret i8 %r"},
    {"ub: write to an object outside", "%a = alloca i8; store i8 0, ptr %a; call void @llvm.lifetime.start(ptr %a); ret void"},
    {"ub: write to a constant", "store i8 0, ptr @c; ret void", "@c = constant i8 1"},
    {"i16 7", "%a = load ptr, ptr @b; %r = load i16, ptr %a; ret i16 %r", "@a = global {i8, [2 x i16]} {i8 1, [2 x i16] [i16 6, i16 7]}; @b = constant ptr getelementptr (i8, ptr @a, i64 4)"},
    {"i32 50462977", "%g = getelementptr i8, ptr %p, i64 1; call void @llvm.memmove(ptr %g, ptr %p, i64 4, i1 0); %r = load i32, ptr %p; ret i32 %r"},
    {"ub: memcpy's ranges overlap", "%g = getelementptr i8, ptr %p, i64 1; call void @llvm.memcpy(ptr %g, ptr %p, i64 4, i1 0); ret void"},
    {"i32 67569415", "call void @llvm.memset(ptr %p, i8 7, i64 3, i1 0); %r = load i32, ptr %p; ret i32 %r"},
    {"i8 9", "%o = atomicrmw udec_wrap ptr %p, i8 9 monotonic; %n = atomicrmw udec_wrap ptr %p, i8 9 monotonic; %r = load i8, ptr %p; ret i8 %r"},
    {"{ i8, i1 } { i8 1, i1 true }", "%r = cmpxchg ptr %p, i8 1, i8 5 seq_cst seq_cst; ret {i8, i1} %r"},
    {"{ i8, i1 } { i8 1, i1 undef }", "%r = cmpxchg weak ptr %p, i8 1, i8 5 seq_cst seq_cst; ret {i8, i1} %r"},
    {"<2 x i8> <i8 16, i8 0>", "%g = getelementptr i8, ptr %p, i64 15; %r = call <2 x i8> @llvm.masked.load(ptr %g, <2 x i1> <i1 1, i1 0>, <2 x i8> zeroinitializer); ret <2 x i8> %r"},
    {"<2 x i8> <i8 0, i8 1>", "%r = call <2 x i8> @llvm.masked.expandload(ptr %p, <2 x i1> <i1 0, i1 1>, <2 x i8> zeroinitializer); ret <2 x i8> %r"},
    {"i8 6", "%g = getelementptr i8, ptr %p, <2 x i64> zeroinitializer; call void @llvm.masked.scatter(<2 x i8> <i8 5, i8 6>, <2 x ptr> %g, <2 x i1> splat (i1 1)); %r = load i8, ptr %p; ret i8 %r"},
  });
  Layout = "E";
  check({
    {"i24 66051", "%r = load i24, ptr %p; ret i24 %r"},
    {"i8 18", "store <2 x i4> <i4 1, i4 2>, ptr %p; %r = load i8, ptr %p; ret i8 %r"},
  });
}

TEST_F(InterpreterTest, AddressesThatAreNotKnown) {
  check({
    {"i8 5", "%a = alloca [16 x i8], align 8; %i = ptrtoint ptr %a to i64; %j = add i64 %i, 11; %k = and i64 %j, -8; store i64 %k, ptr %p; %b = load ptr, ptr %p; store i8 5, ptr %b; %g = getelementptr inbounds nuw i8, ptr %a, i64 8; %r = load i8, ptr %g; ret i8 %r"},
    {"i64 3", "%a = alloca i32; %b = getelementptr i8, ptr %a, i64 3; %i = ptrtoint ptr %a to i64; %j = ptrtoint ptr %b to i64; %r = sub i64 %j, %i; ret i64 %r"},
    {"i1 true", "%a = alloca i32; %b = getelementptr i8, ptr %a, i64 4; %r = icmp ult ptr %a, %b; ret i1 %r"},
    {"i1 false", "%a = alloca i32; %r = icmp eq ptr %a, null; ret i1 %r"},
    {"i1 false", "%a = alloca i32; %b = alloca i32; %r = icmp eq ptr %a, %b; ret i1 %r"},
    {"i1 undef", "%a = alloca i32; %b = alloca i32; %e = getelementptr i32, ptr %a, i64 1; %r = icmp eq ptr %e, %b; ret i1 %r"},
    {"i1 undef", "%r = icmp eq ptr @a, @b; ret i1 %r", "@a = unnamed_addr constant i8 1; @b = constant i8 1"},
    {"i8 0 /* bits 0xF0 unspecified */", "%a = alloca i8, align 16; %r = ptrtoint ptr %a to i8; ret i8 %r"},
    {"i8 1", "%g = getelementptr i8, ptr %p, i64 3; %m = call ptr @llvm.ptrmask(ptr %g, i64 -4); %r = load i8, ptr %m; ret i8 %r"},
  });
}

TEST_F(InterpreterTest, AddressSpaces) {
  Layout = "e-p3:32:32-p270:32:32-p271:32:32";
  Semantics = testTarget("x86_64").Semantics;
  check({
    {"ptr inttoptr (i64 18446744073709551615 to ptr)", "%a = inttoptr i32 -1 to ptr addrspace(270); %r = addrspacecast ptr addrspace(270) %a to ptr; ret ptr %r"},
    {"ptr inttoptr (i64 4294967295 to ptr)", "%a = inttoptr i32 -1 to ptr addrspace(271); %r = addrspacecast ptr addrspace(271) %a to ptr; ret ptr %r"},
    {"i8 5", "%a = alloca i8; %b = addrspacecast ptr %a to ptr addrspace(270); store i8 5, ptr addrspace(270) %b; %r = load i8, ptr %a; ret i8 %r"},
    {"inconclusive: unsupported: addrspacecast", "%r = addrspacecast ptr %p to ptr addrspace(256); ret void"},
  });
  Semantics = testTarget("amdgcn").Semantics;
  check({
    {"ptr addrspace(3) inttoptr (i32 4294967295 to ptr addrspace(3))", "%r = addrspacecast ptr null to ptr addrspace(3); ret ptr addrspace(3) %r"},
    {"i8 1", "%a = addrspacecast ptr %p to ptr addrspace(3); %b = addrspacecast ptr addrspace(3) %a to ptr; %r = load i8, ptr %b; ret i8 %r"},
    {"inconclusive: one object is reached", "%v = load i8, ptr %p; %a = addrspacecast ptr %p to ptr addrspace(1); store i8 0, ptr addrspace(1) %a; %b = addrspacecast ptr %p to ptr addrspace(3); store i8 0, ptr addrspace(3) %b; ret void"},
    {"i8 1", "%r = atomicrmw add ptr %p, i8 1 monotonic, !noalias.addrspace !{i32 3, i32 4}; ret i8 %r"},
    {"inconclusive: a memory access may break the promise of !noalias.addrspace", "%r = atomicrmw add ptr addrspacecast (ptr addrspace(3) @a to ptr), i8 1 monotonic, !noalias.addrspace !{i32 3, i32 4}; ret i8 %r", "@a = addrspace(3) global i8 0"},
    {"ub: write to a read-only", "%a = addrspacecast ptr %p to ptr addrspace(4); store i8 0, ptr addrspace(4) %a; ret void"},
  });
}

TEST_F(InterpreterTest, ControlFlowAndCalls) {
  check({
    {"i8 2", "e: br label %l; l: %a = phi i8 [1, %e], [%r, %l]; %r = phi i8 [2, %e], [%a, %l]; %n = phi i8 [0, %e], [%m, %l]; %m = add i8 %n, 1; switch i8 %m, label %l [i8 3, label %x]; x: ret i8 %r"},
    {"i8 1", "call void @g(ptr byval(i8) %p); %r = load i8, ptr %p; ret i8 %r", "define void @g(ptr byval(i8) %p) { store i8 9, ptr %p; ret void }"},
    {"i8 4", "%g = load ptr, ptr @t; %r = call i8 %g(); ret i8 %r", "@t = constant ptr @g; define i8 @g() { ret i8 4 }"},
    {"i8 poison", "%r = call range(i8 0, 4) i8 @g(); ret i8 %r", "define i8 @g() { ret i8 4 }"},
    {"inconclusive: a call and @g differ", "call void @g(i8 1); ret void", "define void @g(i8 signext %a) { ret void }"},
    {"inconclusive: a call and @g differ", "%r = call zeroext i8 @g(); ret i8 %r", "define i8 @g() { ret i8 4 }"},
    {"ub: a noundef value is poison", "%r = load i8, ptr %p, !range !{i8 2, i8 5}, !noundef !{}; ret i8 %r"},
    {"half poison", "%r = call half @llvm.fabs(half nofpclass(nzero) -0.0); ret half %r"},
    {"ub: a dereferenceable", "call void @g(ptr %p); ret void", "define void @g(ptr dereferenceable(17) %p) { ret void }"},
    {"ub: an assumption", "call void @llvm.assume(i1 false); ret void"},
    {"ub: unreachable", "unreachable"},
  });
}

TEST_F(InterpreterTest, Promises) {
  StringRef Copy = "define void @g(ptr noalias %a, ptr %b) memory(argmem: readwrite) { %v = load i8, ptr %b; store i8 %v, ptr %a; ret void }";
  StringRef Types = "!0 = !{!\"root\"}; !1 = !{!\"a\", !0, i64 0}; !2 = !{!\"b\", !0, i64 0}; !3 = !{!1, !1, i64 0}; !4 = !{!2, !2, i64 0}";
  check({
    {"void", "%g = getelementptr i8, ptr %q, i64 1; call void @g(ptr %p, ptr %g); ret void", Copy},
    {"inconclusive: a memory access may break the promise of noalias", "call void @g(ptr %p, ptr %q); ret void", Copy},
    {"inconclusive: a memory access may break the promise of readonly", "call void @g(ptr readonly %p, ptr @a); ret void", "@a = global i8 0; define void @g(ptr %a, ptr %b) { store i8 0, ptr %a; ret void }"},
    {"inconclusive: a memory access may break the promise of memory", "call void @g(); ret void", "@a = global i8 0; define void @g() memory(argmem: write) { store i8 0, ptr @a; ret void }"},
    {"inconclusive: a memory access may break the promise of a tail call", "%a = alloca i8; tail call void @g(ptr %a, ptr %q); ret void", Copy},
    {"inconclusive: a memory access may break the promise of an invariant", "%v = load i8, ptr %p, !invariant.load !{}; store i8 0, ptr %q; ret void"},
    {"inconclusive: a noalias result", "%r = call ptr @g(ptr %p); ret ptr %r", "define noalias ptr @g(ptr %a) { ret ptr %a }"},
    {"ptr null", "%r = call ptr @g(ptr null); ret ptr %r", "define noalias ptr @g(ptr %a) { ret ptr %a }"},
    {"void", "store i8 0, ptr %p, !tbaa !3; store i8 0, ptr %q, !tbaa !3; ret void", Types},
    {"inconclusive: a memory access may break the promise of !tbaa", "store i8 0, ptr %p, !tbaa !3; store i8 0, ptr %q, !tbaa !4; ret void", Types},
  });
}

TEST_F(InterpreterTest, Initializes) {
  StringRef Call = "%g = getelementptr i8, ptr %p, i64 4; %r = call i8 @g(ptr initializes((-1, 2)) %g, ptr %g); ret i8 %r";
  check({
    {"i8 0", Call, "define i8 @g(ptr %a, ptr %b) { store i16 0, ptr %a; %r = load i8, ptr %a; %c = getelementptr i8, ptr %a, i64 -1; store i8 0, ptr %c; ret i8 %r }"},
    {"inconclusive: a function may break the promise of initializes", Call, "define i8 @g(ptr %a, ptr %b) { %r = load i8, ptr %b; store i16 0, ptr %a; ret i8 %r }"},
    {"inconclusive: a memory access may break the promise of initializes", Call, "define i8 @g(ptr %a, ptr %b) { %r = load i8, ptr %a; ret i8 %r }"},
    {"inconclusive: a memory access may break the promise of initializes", Call, "define i8 @g(ptr %a, ptr %b) { store volatile i8 0, ptr %a; ret i8 0 }"},
  });
}

TEST_F(InterpreterTest, Captures) {
  StringRef Keep = "@kept = global ptr null; define ptr @g(ptr %a) { store ptr %a, ptr @kept; ret ptr %a }";
  check({
    {"i8 1", "%c = call ptr @g(ptr captures(ret: address, provenance) %p); %r = load i8, ptr %c; ret i8 %r", Keep},
    {"inconclusive: a memory access may break the promise of captures", "call ptr @g(ptr captures(ret: address, provenance) %p); %c = load ptr, ptr @kept; %r = load i8, ptr %c; ret i8 %r", Keep},
    {"inconclusive: a memory access may break the promise of captures", "%c = call ptr @g(ptr captures(none) %p); %r = load i8, ptr %c; ret i8 %r", Keep},
    {"i8 1", "%c = call ptr @g(ptr captures(address, read_provenance) %p); %r = load i8, ptr %c; ret i8 %r", Keep},
    {"inconclusive: a memory access may break the promise of captures", "%c = call ptr @g(ptr captures(address, read_provenance) %p); store i8 0, ptr %c; ret void", Keep},
  });
}

TEST_F(InterpreterTest, Callees) {
  StringRef Both = "define i8 @g() { ret i8 1 }; define i8 @h() { ret i8 2 }";
  check({
    {"i8 1", "%c = freeze ptr @g; %r = call i8 %c(), !callees !{ptr @g, ptr @h}; ret i8 %r", Both},
    {"ub: @g is not among", "%c = freeze ptr @g; %r = call i8 %c(), !callees !{ptr @h}; ret i8 %r", Both},
  });
}

TEST_F(InterpreterTest, VectorIntrinsics) {
  check({
    {"<3 x i8> <i8 2, i8 3, i8 4>", "%r = call <3 x i8> @llvm.vector.splice.left(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1); ret <3 x i8> %r"},
    {"<3 x i8> <i8 3, i8 4, i8 5>", "%r = call <3 x i8> @llvm.vector.splice.right(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1); ret <3 x i8> %r"},
    {"<4 x i8> <i8 1, i8 3, i8 2, i8 4>", "%r = call <4 x i8> @llvm.vector.interleave2(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>); ret <4 x i8> %r"},
    {"<3 x i8> <i8 1, i8 3, i8 5>", "%s = call <6 x i8> @llvm.stepvector(); %d = call {<3 x i8>, <3 x i8>} @llvm.vector.deinterleave2(<6 x i8> %s); %r = extractvalue {<3 x i8>, <3 x i8>} %d, 1; ret <3 x i8> %r"},
    {"<3 x i8> <i8 3, i8 9, i8 1>", "%i = call <3 x i8> @llvm.vector.insert(<3 x i8> <i8 1, i8 2, i8 3>, <1 x i8> <i8 9>, i64 1); %r = call <3 x i8> @llvm.vector.reverse(<3 x i8> %i); ret <3 x i8> %r"},
    {"<2 x i8> <i8 2, i8 4>", "%r = call <2 x i8> @llvm.experimental.vector.compress(<2 x i8> <i8 1, i8 2>, <2 x i1> <i1 0, i1 1>, <2 x i8> <i8 3, i8 4>); ret <2 x i8> %r"},
    {"i8 1", "%r = call i8 @llvm.experimental.cttz.elts(<3 x i1> <i1 0, i1 1, i1 1>, i1 true); ret i8 %r"},
    {"i8 2", "%r = call i8 @llvm.experimental.vector.extract.last.active(<3 x i8> <i8 1, i8 2, i8 poison>, <3 x i1> <i1 1, i1 1, i1 0>, i8 9); ret i8 %r"},
    {"i8 9", "%r = call i8 @llvm.experimental.vector.extract.last.active(<3 x i8> <i8 1, i8 2, i8 poison>, <3 x i1> zeroinitializer, i8 9); ret i8 %r"},
    {"i8 poison", "%r = call i8 @llvm.experimental.vector.extract.last.active(<3 x i8> <i8 1, i8 2, i8 poison>, <3 x i1> <i1 poison, i1 1, i1 0>, i8 9); ret i8 %r"},
    {"<3 x i1> <i1 true, i1 false, i1 false>", "%r = call <3 x i1> @llvm.get.active.lane.mask(i8 254, i8 255); ret <3 x i1> %r"},
  });
}

TEST_F(InterpreterTest, TheVersionUnderTestDecidesPadding) {
  StringRef Stores = "store i4 -1, ptr %p; %r = load i8, ptr %p; ret i8 %r",
            Loads = "store i8 5, ptr %p; %r = load i4, ptr %p; ret i4 %r";
  Semantics.LLVMVersion = 22;
  check({{"i8 15 /* bits 0xF0 unspecified */", Stores}, {"inconclusive: an odd-sized load", Loads}});
  Semantics.LLVMVersion = 23;
  check({
    {"i8 15", Stores},
    {"i4 5", Loads},
    {"i8 undef", "store i4 undef, ptr %p; %r = load i8, ptr %p; ret i8 %r"},
    {"inconclusive: an odd-sized load", "store i8 21, ptr %p; %r = load i4, ptr %p; ret i4 %r"},
    {"i8 15 /* bits 0xF0 unspecified */", "store <2 x i2> <i2 -1, i2 -1>, ptr %p; %r = load i8, ptr %p; ret i8 %r"},
  });
}

TEST_F(InterpreterTest, OperationsOfLLVM23) {
  if (LLVM_VERSION_MAJOR < 23)
    GTEST_SKIP() << "this LLVM lacks them";
  check({
    {"i8 10", "%r = call i8 @llvm.pext(i8 -86, i8 -52); ret i8 %r"},
    {"i8 -120", "%r = call i8 @llvm.pdep(i8 10, i8 -52); ret i8 %r"},
    {"<2 x i8> <i8 -3, i8 poison>", "%r = call <2 x i8> @llvm.masked.sdiv(<2 x i8> <i8 -7, i8 1>, <2 x i8> <i8 2, i8 0>, <2 x i1> <i1 1, i1 0>); ret <2 x i8> %r"},
    {"ub: ", "%r = call <2 x i8> @llvm.masked.urem(<2 x i8> <i8 7, i8 1>, <2 x i8> <i8 2, i8 0>, <2 x i1> <i1 0, i1 1>); ret <2 x i8> %r"},
    {"<2 x i8> <i8 3, i8 4>", "%n = add i32 1, 1; %r = call <2 x i8> @llvm.vector.splice.left(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, i32 %n); ret <2 x i8> %r"},
    {"<2 x i8> <i8 poison, i8 poison>", "%r = call <2 x i8> @llvm.vector.splice.right(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, i32 3); ret <2 x i8> %r"},
    {"float 0.000000e+00 /* bits 0x80000000 unspecified */", "%r = sitofp nsz i8 0 to float; ret float %r"},
    {"float 1.000000e+00", "store float +snan(0x1), ptr %p, align 1; %o = atomicrmw fminimumnum ptr %p, float 1.0 monotonic; %r = load float, ptr %p; ret float %r"},
    {"inconclusive: unsupported", "%b = load b8, ptr %p; %r = bitcast b8 %b to i8; ret i8 %r"},
  });
}

TEST_F(InterpreterTest, OlderIntrinsics) {
  if (LLVM_VERSION_MAJOR >= 22)
    GTEST_SKIP() << "the parser upgrades them";
  check({
    {"<3 x i8> <i8 2, i8 3, i8 4>", "%r = call <3 x i8> @llvm.vector.splice(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1); ret <3 x i8> %r"},
    {"<3 x i8> <i8 3, i8 4, i8 5>", "%r = call <3 x i8> @llvm.vector.splice(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 -1); ret <3 x i8> %r"},
    {"<2 x i8> <i8 0, i8 1>", "%r = call <2 x i8> @llvm.experimental.stepvector(); ret <2 x i8> %r"},
    {"ub: write to an object outside", "%a = alloca i8; store i8 0, ptr %a; call void @llvm.lifetime.start(i64 1, ptr %a); ret void"},
    {"<2 x i8> <i8 1, i8 7>", "%r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 1, <2 x i1> <i1 1, i1 0>, <2 x i8> <i8 7, i8 7>); ret <2 x i8> %r"},
    {"i16 1537", "call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 5, i8 6>, ptr %p, i32 1, <2 x i1> <i1 0, i1 1>); %r = load i16, ptr %p; ret i16 %r"},
  });
}

TEST_F(InterpreterTest, NamesWhatItLacks) {
  Options.MaxSteps = 5000;
  check({
    {"inconclusive: unsupported: llvm.sin", "%r = call float @llvm.sin(float 1.0); ret void"},
    {"inconclusive: unsupported: call of @puts", "call void @puts(); ret void", "declare void @puts()"},
    {"inconclusive: unsupported: inline assembly", "call void asm \"syscall\", \"\"(); ret void"},
    {"inconclusive: unsupported: arithmetic on ppc_fp128", "%r = sitofp i8 1 to ppc_fp128; ret void"},
    {"inconclusive: unsupported: type <vscale x 1 x i8>", "store <vscale x 1 x i8> zeroinitializer, ptr %p; ret void"},
    {"inconclusive: unsupported: type [4000000000 x {}]", "%r = freeze [4000000000 x {}] poison; ret void"},
    {"inconclusive: unsupported: type i8000000", "%r = add i8000000 1, 1; ret void"},
    {"inconclusive: unsupported: va_arg", "%r = va_arg ptr %p, i32; ret void"},
    {"inconclusive: size limit: an access of", "call void @llvm.memset(ptr %p, i8 0, i64 -1, i1 0); ret void"},
    {"inconclusive: stack limit", "%a = alloca i64, i64 -1; ret void"},
    {"inconclusive: call depth limit", "call void @f(ptr %p, ptr %q); ret void"},
    {"inconclusive: step limit", "br label %l; l: br label %l"},
    {"void", "ret void", "@huge = global [4000000000 x i8] zeroinitializer"},
  });
}
// clang-format on

TEST_F(InterpreterTest, ReportsFinalMemory) {
  Input.Buffers[0].Bytes.resize(4);
  RefOutcome Outcome =
      run("store <2 x i8> <i8 poison, i8 9>, ptr %p; store i3 5, ptr @g; "
          "ret void",
          "@g = global [2 x i8] c\"ab\"; @own = internal global i8 0");
  EXPECT_THAT(Outcome.Buffers[0].Bytes, ElementsAre(testing::_, 9, 3, 4));
  EXPECT_THAT(Outcome.Buffers[0].Defined, ElementsAre(0, 255, 255, 255));
  ASSERT_THAT(Outcome.Globals, ElementsAre(testing::Key("g")));
  EXPECT_THAT(Outcome.Globals[0].second.Bytes, ElementsAre(5, 'b'));
  EXPECT_THAT(Outcome.Globals[0].second.Defined, ElementsAre(7, 255));
}

TEST_F(InterpreterTest, CallbackMayFillAndAddBuffers) {
  constexpr uint64_t Second = arena::Buffers + 4096;
  auto Fill = [&](unsigned Index, uint64_t Offset, Type *Ty, uint64_t Size) {
    if (!Ty->isPointerTy())
      return;
    for (uint64_t Byte = 0; Byte < Size; ++Byte)
      Input.Buffers[Index].Bytes[Offset + Byte] = Second >> (8 * Byte);
    Input.Buffers.push_back({Second, {42}, ""});
  };
  Options.OnBufferRead = Fill;
  check({{"i8 42", "%a = load ptr, ptr %p; %r = load i8, ptr %a; ret i8 %r"}});
}

TEST_F(InterpreterTest, AnyNaNIsNotInfinity) {
  RefValue NaN = run("%r = fdiv half 0.0, 0.0; ret half %r").Result;
  EXPECT_TRUE(NaN.Lanes[0].allows(APInt(16, 0xFE01), NaN.Ty));
  EXPECT_FALSE(NaN.Lanes[0].allows(APInt(16, 0xFC01), NaN.Ty));
  // Only a signalling operand lets the result signal.
  NaN = run("%r = fdiv half 0xH7D00, 1.0; ret half %r").Result;
  EXPECT_TRUE(NaN.Lanes[0].allows(APInt(16, 0xFC01), NaN.Ty));
  EXPECT_FALSE(NaN.Lanes[0].allows(APInt(16, 0x7C00), NaN.Ty));
}

} // namespace
} // namespace iselfuzz
