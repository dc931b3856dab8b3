; For each held-out fault, a function with its name that shows it.

define i32 @dag-xor-joins-addend(i32 %x) {
  %sum = add i32 %x, 1000
  %r = xor i32 %sum, 64
  ret i32 %r
}

define i64 @dag-average-on-nsw(i64 %x, i64 %y) {
  %sum = add nsw i64 %x, %y
  %r = lshr i64 %sum, 1
  ret i64 %r
}

define i64 @dag-rotate-of-ashr(i64 %x) {
  %up = shl i64 %x, 24
  %down = ashr i64 %x, 40
  %r = or i64 %up, %down
  ret i64 %r
}

define i1 @dag-compare-drops-even-factor(i32 %x) {
  %product = mul i32 %x, 1000
  %r = icmp eq i32 %product, 0
  ret i1 %r
}

define <8 x i16> @dag-symmetric-clamp-saturates(<8 x i16> %x) {
  %raised = call <8 x i16> @llvm.smax(<8 x i16> %x, <8 x i16> splat (i16 -127))
  %r = call <8 x i16> @llvm.smin(<8 x i16> %raised, <8 x i16> splat (i16 127))
  ret <8 x i16> %r
}

define i64 @dag-shared-addend-shrunk(i64 %x) {
  %sum = add i64 %x, 1001
  %low = and i64 %sum, 15
  %r = mul i64 %sum, %low
  ret i64 %r
}

define <4 x i32> @dag-shuffle-passes-constant(<4 x i32> %x) {
  %sum = add <4 x i32> %x, <i32 1, i32 2, i32 3, i32 4>
  %r = shufflevector <4 x i32> %sum, <4 x i32> poison, <4 x i32> <i32 2, i32 0, i32 3, i32 1>
  ret <4 x i32> %r
}

define void @dag-update-straddles-bytes(ptr %p) {
  %old = load i32, ptr %p
  %new = or i32 %old, 960
  store i32 %new, ptr %p
  ret void
}

define double @dag-select-becomes-fabs(double %x) {
  %is = fcmp olt double %x, 0.0
  %negated = fneg double %x
  %r = select i1 %is, double %negated, double %x
  ret double %r
}

define i1 @gisel-signed-compare-on-nuw(i32 %x) {
  %sum = add nuw i32 %x, 100
  %r = icmp slt i32 %sum, 7
  ret i1 %r
}

define i64 @gisel-shift-joins-factor(i64 %x) {
  %product = mul nsw i64 %x, 44
  %r = lshr i64 %product, 2
  ret i64 %r
}

define i32 @late-test-reuses-overflow(i32 %x, i32 %y, i32 %z) {
  %sum = add i32 %x, %y
  %is = icmp sgt i32 %sum, 0
  %r = select i1 %is, i32 %y, i32 %z
  ret i32 %r
}

define i64 @late-pair-loses-sign(ptr %p) {
  %q = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %signed = sext i32 %a to i64
  %unsigned = zext i32 %b to i64
  %r = xor i64 %signed, %unsigned
  ret i64 %r
}

define i64 @late-load-reused-across-store(ptr %p, i8 %x) {
  %old = load i64, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 %x, ptr %q
  %new = load i64, ptr %p
  %r = sub i64 %new, %old
  ret i64 %r
}

define i64 @late-copy-of-clobbered-source(i64 %x, i64 %y, i64 %z) {
  %both = call { i64, i1 } @llvm.umul.with.overflow(i64 %x, i64 %y)
  %product = extractvalue { i64, i1 } %both, 0
  %wraps = extractvalue { i64, i1 } %both, 1
  %r = select i1 %wraps, i64 %z, i64 %product
  ret i64 %r
}

define i32 @late-unlike-tails-merged(ptr %p, i32 %x, i32 %y, i1 %is) {
  br i1 %is, label %left, label %right
left:
  %a = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %a
  br label %join
right:
  %b = getelementptr i32, ptr %p, i64 2
  store i32 %y, ptr %b
  br label %join
join:
  %v = load i32, ptr %p
  %product = mul i32 %v, %x
  %mixed = xor i32 %product, %y
  %square = mul i32 %mixed, %mixed
  %r = udiv i32 %square, 77
  ret i32 %r
}

define i64 @late-frame-offset-loses-sign(i64 %x) {
  %array = alloca [1000 x i64]
  %far = getelementptr i64, ptr %array, i64 900
  store volatile i64 %x, ptr %far
  %r = load volatile i64, ptr %far
  ret i64 %r
}

; The stores may alias the loads, so 48 registers are live at once.
define void @late-spill-slots-shared(ptr %p, ptr %q) {
  %all = load <96 x i64>, ptr %p, align 8
  store <96 x i64> %all, ptr %q, align 8
  ret void
}

define i32 @late-load-sinks-past-store(ptr %p, i8 %x, i1 %is) {
  %old = load i32, ptr %p
  store i8 %x, ptr %p
  br i1 %is, label %use, label %skip
use:
  %r = mul i32 %old, 77
  ret i32 %r
skip:
  ret i32 0
}

define i64 @late-phi-loses-extension(ptr %p, i64 %x, i1 %is) {
  br i1 %is, label %cut, label %load
load:
  %loaded = load i32, ptr %p
  br label %join
cut:
  store i64 %x, ptr %p
  %low = trunc i64 %x to i32
  br label %join
join:
  %either = phi i32 [ %loaded, %load ], [ %low, %cut ]
  %r = sext i32 %either to i64
  ret i64 %r
}
