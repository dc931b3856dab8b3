#include "triage/evidence/Steps.h"

#include "support/Files.h"
#include "target/profile/Backend.h"
#include "triage/evidence/Driver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

void StepWriter::step(StringRef Name, const Twine &Operands) {
  Steps += formatv(IsCxx ? "  {0}({1});\n" : "  {0} {1}\n", Name, Operands);
}

void StepWriter::declare(const Twine &Declaration) {
  if (IsCxx)
    Data += ("extern \"C\" " + Declaration + ";\n").str();
}

void StepWriter::map(uint64_t Address, uint64_t Size) {
  step("map", formatv("{0:x}, {1:x}", Address, Size));
}

void StepWriter::put(uint64_t Address, StringRef Label,
                     ArrayRef<uint8_t> Bytes) {
  constexpr size_t RowBytes = 16;
  if (Bytes.empty())
    return;
  step("put", formatv("{0:x}, {1}, {2}", Address, Label, Bytes.size()));
  Data += formatv(IsCxx ? "static const uint8_t {0}[] = {{" : "{0}:", Label);
  for (size_t Start = 0; Start < Bytes.size(); Start += RowBytes)
    Data +=
        formatv(IsCxx ? "\n  {0:$[,]@[x2]}," : "\n  .byte {0:$[,]@[x2]}",
                iterator_range(Bytes.drop_front(Start).take_front(RowBytes)));
  Data += IsCxx ? "\n};\n" : "\n";
}

void StepWriter::putPointer(uint64_t Address, StringRef Pointer) {
  declare("const uint8_t " + Pointer + "[]");
  step("put", formatv("{0:x}, {1}, {2}", Address, Pointer,
                      dataLayoutOf(Target).getPointerSize()));
}

void StepWriter::putGarbage(uint64_t Address, uint64_t Size) {
  step("put", formatv("{0:x}, Garbage, {1}", Address, Size));
}

void StepWriter::invoke(StringRef Caller, uint64_t First, uint64_t Second,
                        uint64_t Stack) {
  declare("Caller " + Caller);
  step("invoke",
       formatv("{0}, {1:x}, {2:x}, {3:x}", Caller, First, Second, Stack));
}

void StepWriter::show(uint64_t Address, uint64_t Size) {
  step("show", formatv("{0:x}, {1}", Address, Size));
}

void StepWriter::showAt(StringRef Pointer, uint64_t Size) {
  declare("const uintptr_t " + Pointer);
  step(IsCxx ? "show" : "show_at", formatv("{0}, {1}", Pointer, Size));
}

Expected<std::string> StepWriter::finish(bool HasThreadLocals) {
  // Thread-local variables that are all zero would be given no memory.
  if (IsCxx)
    return formatv("#include \"entry/Steps.h\"\n\n"
                   "using namespace iselfuzz::steps;\n\n{0}{1}\n"
                   "extern \"C\" void iselfuzz_start() {{\n{2}  quit();\n}\n",
                   HasThreadLocals ? "thread_local char iselfuzz_thread = 1;\n"
                                   : "",
                   Data, Steps);
  std::string Text = formatv("  .set .Lpointer_size, {0}\n\n",
                             dataLayoutOf(Target).getPointerSize());
  const std::string Parts[] = {"driver.s", "common.s",
                               Target.Runner + ".entry.s"};
  for (const std::string &Name : Parts) {
    Expected<std::string> Macros = readFile(templatePath(Name));
    if (!Macros)
      return Macros.takeError();
    Text += *Macros + "\n";
  }
  if (HasThreadLocals)
    Text += "  .section .tdata,\"awT\"\n  .byte 0\n";
  return Text + "  .section .rodata\n" + Data +
         "\n  .text\n  .globl iselfuzz_start\niselfuzz_start:\n" + Steps +
         "  quit\n";
}

} // namespace iselfuzz
