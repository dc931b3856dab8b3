; RUN: iselfuzz interp %s --function divide --args 'i96 -154, i96 2' | FileCheck %s --check-prefix=RESULT
; RUN: llvm-as %s -o - | iselfuzz interp - --function @divide --args 'i96 -154, i96 2' | FileCheck %s --check-prefix=RESULT
; RESULT: {{^}}i96 -77{{$}}

; RUN: iselfuzz interp %s --function divide --args 'i96 1, i96 0' | FileCheck %s --check-prefix=UB
; UB: {{^}}ub: {{.*}}zero

; RUN: exits 3 iselfuzz interp %s --function opaque | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: {{^}}inconclusive: {{.*}}@elsewhere

; The file's own byte order holds, unless a target is asked for.
; RUN: iselfuzz interp %s --function put --args 'ptr [x00 * 3]' | FileCheck %s --check-prefix=BIG
; BIG:      void
; BIG-NEXT: 0x{{[0-9a-f]+}} = [x010200]
; BIG-NOT:  {{.}}
; RUN: iselfuzz interp %s --function put --args 'ptr [x00 * 3]' --target x86_64 --json | FileCheck %s --check-prefix=JSON
; JSON: "function":"put","memory":{"0x{{[0-9a-f]+}}":"[x020100]"},"outcome":"returned","result":"void"

; RUN: exits 2 iselfuzz interp %s 2>&1 | FileCheck %s --check-prefix=WHICH
; WHICH: interp-command.ll: give --function one of: divide, opaque, put
; RUN: exits 2 iselfuzz interp %s --function divide --args 'i96 1, i8 2' 2>&1 | FileCheck %s --check-prefix=ARGS
; ARGS: --args: argument 2: expected i96, not i8
; RUN: exits 2 iselfuzz interp %t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: .missing{{.*}}No such file

target datalayout = "E"

declare void @elsewhere()

define i96 @divide(i96 %a, i96 %b) {
  %q = sdiv i96 %a, %b
  ret i96 %q
}

define void @opaque() {
  call void @elsewhere()
  ret void
}

define void @put(ptr %p) {
  store i16 258, ptr %p
  ret void
}
