; For each planted fault that IR can show, a function with its name that does.

define i128 @dag-add-drops-carry(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define i128 @dag-sub-drops-borrow(i128 %a, i128 %b) {
  %r = sub i128 %a, %b
  ret i128 %r
}

define <4 x i16> @dag-sub-swapped(<4 x i16> %a, <4 x i16> %b) {
  %r = sub <4 x i16> %a, %b
  ret <4 x i16> %r
}

define <2 x double> @dag-fdiv-swapped(<2 x double> %a, <2 x double> %b) {
  %r = fdiv <2 x double> %a, %b
  ret <2 x double> %r
}

define <8 x i16> @dag-usubsat-swapped(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.usub.sat(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <4 x float> @dag-vselect-swapped(<4 x float> %a, <4 x float> %b, <4 x i32> %c) {
  %is = icmp sgt <4 x i32> %c, splat (i32 5)
  %r = select <4 x i1> %is, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

define float @dag-copysign-swapped(float %a, float %b) {
  %r = call float @llvm.copysign(float %a, float %b)
  ret float %r
}

define i16 @dag-fshl-swapped(i16 %a, i16 %b, i16 %c) {
  %r = call i16 @llvm.fshl(i16 %a, i16 %b, i16 %c)
  ret i16 %r
}

define <4 x i32> @dag-sext-as-zext(<4 x i16> %a) {
  %r = sext <4 x i16> %a to <4 x i32>
  ret <4 x i32> %r
}

define <8 x i16> @dag-smax-as-umax(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.smax(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define i64 @dag-mulhs-as-mulhu(i64 %a) {
  %r = sdiv i64 %a, 7
  ret i64 %r
}

define <4 x i32> @dag-smin-as-umin(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.smin(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}

define i64 @dag-sextload-as-zextload(ptr %p) {
  %a = load i16, ptr %p
  %r = sext i16 %a to i64
  ret i64 %r
}

define void @dag-extract-next-lane(ptr %p) {
  %a = load <4 x float>, ptr %p
  %sum = fadd <4 x float> %a, %a
  %r = extractelement <4 x float> %sum, i32 3
  store float %r, ptr %p
  ret void
}

define <8 x i16> @dag-insert-next-lane(<8 x i16> %a, i16 %b) {
  %r = insertelement <8 x i16> %a, i16 %b, i32 1
  ret <8 x i16> %r
}

define <8 x i32> @dag-shuffle-next-lane(<8 x i32> %a, <8 x i32> %b) {
  %r = shufflevector <8 x i32> %a, <8 x i32> %b, <8 x i32> <i32 3, i32 9, i32 0, i32 12, i32 7, i32 1, i32 15, i32 2>
  ret <8 x i32> %r
}

define i64 @dag-cast-loses-signed-space(i32 %a) {
  %p = inttoptr i32 %a to ptr addrspace(270)
  %q = addrspacecast ptr addrspace(270) %p to ptr
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

define i64 @dag-cast-loses-unsigned-space(i32 %a) {
  %p = inttoptr i32 %a to ptr addrspace(271)
  %q = addrspacecast ptr addrspace(271) %p to ptr
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

define void @dag-half-store-too-wide(ptr %p, i16 %a) {
  store i16 %a, ptr %p, align 4
  ret void
}

define void @dag-byte-store-too-wide(ptr %p, i8 %a) {
  store i8 %a, ptr %p, align 4
  ret void
}

define i64 @dag-or-keeps-disjoint(i64 %a) {
  %r = or i64 %a, 5
  ret i64 %r
}

define i1 @dag-sub-keeps-nsw(i32 %a, i32 %b) {
  %minus = sub i32 0, %b
  %r = icmp slt i32 %a, %minus
  ret i1 %r
}

define <vscale x 4 x i32> @dag-scalable-sub-swapped(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b) {
  %r = sub <vscale x 4 x i32> %a, %b
  ret <vscale x 4 x i32> %r
}

define <vscale x 8 x i16> @dag-scalable-smin-as-umin(<vscale x 8 x i16> %a, <vscale x 8 x i16> %b) {
  %r = call <vscale x 8 x i16> @llvm.smin(<vscale x 8 x i16> %a, <vscale x 8 x i16> %b)
  ret <vscale x 8 x i16> %r
}

define i64 @dag-vscale-is-one() {
  %r = call i64 @llvm.vscale()
  ret i64 %r
}

define <8 x i8> @dag-intrinsic-drops-xor(<8 x i8> %a, <8 x i8> %b) {
  %x = xor <8 x i8> %a, %b
  %r = call <8 x i8> @llvm.aarch64.neon.sqabs(<8 x i8> %x)
  ret <8 x i8> %r
}

define <vscale x 2 x i32> @dag-intrinsic-drops-add(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b) {
  %x = add <vscale x 2 x i32> %a, %b
  %r = call <vscale x 2 x i32> @llvm.riscv.vmulh(<vscale x 2 x i32> %b, <vscale x 2 x i32> %x, <vscale x 2 x i32> %b, i64 2)
  ret <vscale x 2 x i32> %r
}

define i64 @dag-va-arg-skips-one(i64 %a, i64 %b) {
  %r = call i64 (i64, ...) @first(i64 0, i64 %a, i64 %b)
  ret i64 %r
}

@list = global ptr null

define i64 @first(i64 %unused, ...) {
  call void @llvm.va_start(ptr @list)
  %r = va_arg ptr @list, i64
  ret i64 %r
}

@own = thread_local(localexec) global [2 x i8] c"ab"

define i8 @dag-thread-local-off-by-one() {
  %p = call ptr @llvm.threadlocal.address(ptr @own)
  %r = load i8, ptr %p
  ret i8 %r
}

define x86_fp80 @dag-long-double-sub-swapped(x86_fp80 %a, x86_fp80 %b) {
  %r = fsub x86_fp80 %a, %b
  ret x86_fp80 %r
}

define i1 @dag-quiet-compare-signals(float %a, float %b) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %a, float %b, metadata !"oeq", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

define i128 @gisel-add-drops-carry(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define <8 x i8> @gisel-sub-swapped(<8 x i8> %a, <8 x i8> %b) {
  %r = sub <8 x i8> %a, %b
  ret <8 x i8> %r
}

define i16 @gisel-urem-swapped(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  ret i16 %r
}

define ptr @gisel-select-swapped(ptr %a, ptr %b, i1 %is) {
  %r = select i1 %is, ptr %a, ptr %b
  ret ptr %r
}

define half @gisel-fsub-swapped(half %a, half %b) {
  %r = fsub half %a, %b
  ret half %r
}

define i32 @gisel-sext-as-zext(i32 %a) {
  %wide = sext i32 %a to i96
  %high = lshr i96 %wide, 40
  %r = trunc i96 %high to i32
  ret i32 %r
}

define i64 @gisel-sextload-as-zextload(ptr %p) {
  %a = load i8, ptr %p
  %r = sext i8 %a to i64
  ret i64 %r
}

define i8 @gisel-ashr-as-lshr(i8 %a, i8 %b) {
  %r = ashr i8 %a, %b
  ret i8 %r
}

define i16 @gisel-extract-next-lane(<8 x i16> %a) {
  %r = extractelement <8 x i16> %a, i32 1
  ret i16 %r
}

define <4 x i32> @gisel-insert-next-lane(ptr %p, i32 %b) {
  %a = load <4 x i32>, ptr %p
  %r = insertelement <4 x i32> %a, i32 %b, i32 1
  ret <4 x i32> %r
}

define ptr addrspace(3) @gisel-cast-loses-space(ptr %a) {
  %r = addrspacecast ptr %a to ptr addrspace(3)
  ret ptr addrspace(3) %r
}

define void @gisel-store-too-wide(ptr %p, i24 %a) {
  store i24 %a, ptr %p, align 4
  ret void
}

define void @gisel-half-store-too-wide(ptr %p, i16 %a) {
  store i16 %a, ptr %p, align 4
  ret void
}

define i1 @gisel-sub-keeps-nsw(i32 %a, i32 %b) {
  %minus = sub i32 0, %b
  %r = icmp slt i32 %a, %minus
  ret i1 %r
}

define i64 @gisel-or-keeps-disjoint(i64 %a, i64 %b) {
  %or = or i64 %a, %b
  %r = xor i64 %or, -1
  ret i64 %r
}
