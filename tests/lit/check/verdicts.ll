; Each way for a compiler to go wrong costs one function, and gets its verdict.
; DEFINE: %{spoilt} = iselfuzz check %s --target aarch64 --selector dag --llc spoilt-llc

; RUN: exits 0 iselfuzz check %s --target x86_64,aarch64,riscv64 --inputs 20 \
; RUN:   | FileCheck %s --check-prefix=RIGHT
; RIGHT-COUNT-12: -O2 {{dag|gisel}}: pass (20 inputs)

; RUN: exits 0 iselfuzz check %s --target amdgcn -O0 --function sum --selector dag --json \
; RUN:   | FileCheck %s --check-prefix=JSON
; JSON: {"cpu":"gfx900","executed":0,"features":"","file":"{{.*}}verdicts.ll","function":"sum","opt":"O0","reason":"{{[^"]+}}","selector":"dag","signature":"","target":"amdgcn","triple":"amdgcn-amd-amdhsa","verdict":"compiled"}

; RUN: env SPOIL=compute exits 1 %{spoilt} --args 'i32 7, i32 2' \
; RUN:   | FileCheck %s --check-prefixes=COMPUTE,NEXT
; COMPUTE:      @difference aarch64:neon -O2 dag: miscompile
; COMPUTE-NEXT: title: [AArch64] sub of i32 gives a wrong result
; COMPUTE-NEXT: input: i32 7, i32 2
; COMPUTE-NEXT: expected: i32 5
; COMPUTE-NEXT: actual: i32 9

; RUN: env SPOIL=fault exits 1 %{spoilt} | FileCheck %s --check-prefixes=FAULT,NEXT
; FAULT: dag: miscompile
; FAULT: actual: fault: SIGSEGV

; RUN: env SPOIL=loop exits 1 %{spoilt} | FileCheck %s --check-prefixes=LOOP,NEXT
; LOOP: dag: miscompile
; LOOP: actual: no return

; RUN: env SPOIL=crash exits 1 %{spoilt} | FileCheck %s --check-prefixes=CRASH,NEXT
; CRASH: dag: crash

; RUN: env SPOIL=exhaust exits 1 %{spoilt} | FileCheck %s --check-prefixes=HANG,NEXT
; HANG: dag: hang

; NEXT: @sum aarch64:neon -O2 dag: pass

define i32 @difference(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @sum(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}
