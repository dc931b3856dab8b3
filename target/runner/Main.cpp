// The program that runs on the target: it serves the requests of Wire.h. It has
// no C library, so it builds for any architecture without a sysroot.

#include "target/exec/Wire.h"
#include "target/runner/entry/Entry.h"

#include <stddef.h>

namespace iselfuzz::runner {

// Linux's constants. Where MIPS and SPARC differ, their entry code translates.
enum Signal {
  Illegal = 4,
  Trap = 5,
  Bus = 7,
  Arithmetic = 8,
  Segment = 11,
  BadCall = 31,
  CpuTimer = 27
};
enum Protection { NoAccess = 0, ReadWrite = 3, ReadExecute = 5 };
constexpr long MapPrivateZeros = 0x4022, MapFixed = 0x10;
constexpr long ProfileTimer = 2;
constexpr unsigned long WithInfo = 4, WithRestorer = 0x0400'0000,
                        OnOwnStack = 0x0800'0000;

/// No kernel has larger pages.
constexpr size_t PageSize = 64 << 10;

/// Some ABIs let a function write to its caller's frame.
constexpr uintptr_t CallerFrame = 256;

enum ExitStatus { Finished, NoMemory, BadRequest };

static long callKernel(long Number, long A = 0, long B = 0, long C = 0,
                       long D = 0, long E = 0) {
  long Words[] = {Number, A, B, C, D, E, 0};
  return enter(systemCall, Words);
}

[[noreturn]] static void quit(ExitStatus Status) {
  callKernel(SystemCalls.Exit, Status);
  __builtin_trap();
}

static long asArgument(const void *Pointer) {
  return reinterpret_cast<long>(Pointer);
}

static uint8_t *at(uintptr_t Address) {
  return reinterpret_cast<uint8_t *>(Address);
}

/// Maps zeros at \p Address, or anywhere if that is 0.
static uint8_t *map(uintptr_t Address, size_t Size, Protection Access) {
  uintptr_t Mapped = callKernel(SystemCalls.Map, Address, Size, Access,
                                MapPrivateZeros | (Address ? MapFixed : 0), -1);
  if (Mapped > -uintptr_t(4096))
    quit(NoMemory);
  return at(Mapped);
}

static void protect(uintptr_t Address, size_t Size, Protection Access) {
  if (Size && callKernel(SystemCalls.Protect, Address, Size, Access) != 0)
    quit(NoMemory);
}

/// Reads or writes at least \p Least bytes and at most \p Most.
static size_t transfer(long Call, int File, uint8_t *Bytes, size_t Least,
                       size_t Most) {
  size_t Done = 0;
  while (Done < Least) {
    long Count = callKernel(Call, File, asArgument(Bytes + Done), Most - Done);
    if (Count <= 0)
      quit(Finished);
    Done += Count;
  }
  return Done;
}

/// Zero stops the timer.
static void setCpuTimer(uint32_t Seconds, uint32_t Microseconds) {
  unsigned long Timer[] = {0, 0, Seconds, Microseconds};
  callKernel(SystemCalls.SetTimer, ProfileTimer, asArgument(Timer));
}

namespace {
struct Blob {
  const uint8_t *Bytes;
  uint32_t Size;
};

/// Takes a request apart. A copy remembers its place.
class Reader {
public:
  Reader(const uint8_t *Bytes, size_t Size) : Bytes(Bytes), Size(Size) {}

  uint32_t word() {
    const uint8_t *B = take(4);
    return B[0] | B[1] << 8 | B[2] << 16 | uint32_t(B[3]) << 24;
  }

  Blob blob() {
    uint32_t Length = word();
    take(-Used % wire::BlobAlignment);
    return {take(Length), Length};
  }

private:
  const uint8_t *take(size_t Count) {
    if (Count > Size - Used)
      quit(BadRequest);
    Used += Count;
    return Bytes + Used - Count;
  }

  const uint8_t *Bytes;
  size_t Size, Used = 0;
};

/// Gathers a reply, so that one system call sends it.
class Reply {
public:
  uint32_t Tag = 0;

  void word(uint32_t Value) {
    uint8_t *B = extend(4);
    for (int I = 0; I < 4; ++I)
      B[I] = Value >> (8 * I);
  }

  void ending(int Signal) {
    word(Tag);
    word(Signal);
  }

  void bytes(const uint8_t *From, size_t Count) {
    __builtin_memcpy(extend(Count), From, Count);
  }

  void send() {
    transfer(SystemCalls.Write, 1, Bytes, Used, Used);
    Used = 0;
  }

private:
  uint8_t *extend(size_t Count) {
    if (Count > wire::MaxMessageSize - Used)
      quit(BadRequest);
    Used += Count;
    return Bytes + Used - Count;
  }

  uint8_t *Bytes = map(0, wire::MaxMessageSize, ReadWrite);
  size_t Used = 0;
};

/// What the calls of one request share.
struct Job {
  uint32_t Seconds, Microseconds, Entry, DataSize;
  Blob Data;
};

/// Lives on the runner's own stack, far from where stray stores tend to land.
class Server {
public:
  Server() { enter(prepareMachine, &Call); }

  void serveRequest();

private:
  Reader receive();
  void loadCode(Blob Code);
  void serveCall(const Job &Work, Reader &In);
  void invoke(const Job &Work, bool OnLargeStack);

  uint8_t *Request = map(0, wire::MaxMessageSize, ReadWrite);
  Reply Out;
  size_t CodeSize = 0;
  bool HasLargeStack = false;
  Invocation Call{arena::Arguments, arena::Result, 0, 0, 0};
};
} // namespace

// The only variable. It is set before each call, as is the entry code's, so
// that a stray store cannot harm a later one.
static Reply *volatile PendingReply;

Reader Server::receive() {
  // QEMU checks each page that a read may reach, so the first one is short.
  size_t Have = transfer(SystemCalls.Read, 0, Request, 4, PageSize);
  size_t Size = Reader(Request, Have).word();
  if (Size < Have || Size > wire::MaxMessageSize)
    quit(BadRequest);
  transfer(SystemCalls.Read, 0, Request + Have, Size - Have, Size - Have);
  Reader In(Request, Size);
  In.word();
  return In;
}

static size_t wholePages(size_t Size) {
  return (Size + PageSize - 1) & -PageSize;
}

void Server::loadCode(Blob Code) {
  if (Code.Size > wire::Code.Size)
    quit(BadRequest);
  constexpr uintptr_t Start = wire::Code.Start;
  size_t Touched = Code.Size > CodeSize ? Code.Size : CodeSize;
  size_t Kept = wholePages(Code.Size);
  // This also makes QEMU drop its translations, all at once.
  protect(Start, wholePages(Touched), ReadWrite);
  __builtin_memcpy(at(Start), Code.Bytes, Code.Size);
  __builtin_memset(at(Start) + Code.Size, 0, Touched - Code.Size);
  uintptr_t Written[] = {Start, Start + Touched};
  enter(flushInstructions, Written);
  protect(Start, Kept, ReadExecute);
  protect(Start + Kept, wholePages(Touched) - Kept, NoAccess);
  CodeSize = Code.Size;
}

void Server::invoke(const Job &Work, bool OnLargeStack) {
  uintptr_t StackTop = arena::Stack + arena::StackSize;
#if __SIZEOF_POINTER__ == 8
  if (OnLargeStack && !HasLargeStack)
    map(arena::LargeStack, arena::LargeStackSize, ReadWrite);
  if (OnLargeStack)
    StackTop = arena::LargeStack + arena::LargeStackSize;
#endif
  HasLargeStack |= OnLargeStack;
  Call.Stack = StackTop - CallerFrame;
  __builtin_memcpy(at(StackTop - sizeof(Garbage)), Garbage, sizeof(Garbage));
  Call.Entry = Work.Entry;
  PendingReply = &Out;
  setCpuTimer(Work.Seconds, Work.Microseconds);
  enter(callWithGarbage, &Call);
  setCpuTimer(0, 0);
}

template <typename Visitor>
static void forEachWrite(Reader &In, Visitor Visit) {
  for (uint32_t Left = In.word(); Left; --Left) {
    uint32_t Address = In.word();
    Visit(Address, In.blob());
  }
}

template <typename Visitor> static void forEachRead(Reader &In, Visitor Visit) {
  for (uint32_t Left = In.word(); Left; --Left) {
    uint32_t Address = In.word();
    Visit(Address, In.word());
  }
}

static void clear(uint32_t Address, uint32_t Size) {
  if (wire::isWritable(Address, Size))
    __builtin_memset(at(Address), 0, Size);
}

void Server::serveCall(const Job &Work, Reader &In) {
  bool OnLargeStack = In.word();
  Reader Again = In;
  __builtin_memcpy(at(wire::Data.Start), Work.Data.Bytes, Work.Data.Size);
  forEachWrite(In, [](uint32_t Address, Blob Content) {
    if (!wire::isWritable(Address, Content.Size))
      quit(BadRequest);
    __builtin_memcpy(at(Address), Content.Bytes, Content.Size);
  });
  invoke(Work, OnLargeStack);
  Out.ending(0);
  forEachRead(In, [&](uint32_t Address, uint32_t Size) {
    if (!wire::isReadable(Address, Size, CodeSize))
      quit(BadRequest);
    Out.bytes(at(Address), Size);
  });

  // Code that fails to store its result must not find an earlier one there.
  clear(wire::Data.Start, Work.DataSize);
  forEachWrite(Again, [](uint32_t Address, Blob Content) {
    clear(Address, Content.Size);
  });
  forEachRead(Again, clear);
}

void Server::serveRequest() {
  Reader In = receive();
  Out.Tag = In.word();
  uint32_t Milliseconds = In.word();
  Job Work{Milliseconds / 1000, Milliseconds % 1000 * 1000, In.word(), 0, {}};
  if (Blob Code = In.blob(); Code.Size)
    loadCode(Code);
  Work.DataSize = In.word();
  Work.Data = In.blob();
  if (Work.DataSize > wire::Data.Size || Work.Data.Size > Work.DataSize)
    quit(BadRequest);
  for (uint32_t Left = In.word(); Left; --Left)
    serveCall(Work, In);
  Out.word(Out.Tag);
  Out.send();
}

namespace {
struct SignalInfo {
  int Number, Error, Cause;
  const uint8_t *Address;
};
} // namespace

/// Reports how the call ended, and exits: nothing else is sure to undo all that
/// wild code may have done.
static void onSignal(int Number, const SignalInfo *Info) {
  if (Number == Illegal && enter(isDeliberateTrap, Info->Address))
    Number = Trap;
  if (Number == Segment && Info->Address == at(wire::RegisterChanged))
    Number = wire::RegisterChanged;
  PendingReply->ending(Number);
  PendingReply->send();
  quit(Finished);
}

static void catchSignals() {
  constexpr size_t StackSize = 256 << 10;
  struct {
    void *Start;
    int Flags;
    size_t Size;
  } Stack{map(0, StackSize, ReadWrite), 0, StackSize};
  callKernel(SystemCalls.SignalStack, asArgument(&Stack));

  // The mask and, on some architectures, a restorer come last, so all ones
  // block every signal in either layout. x86-64 insists on a restorer, though
  // the handler never returns to it.
  struct {
    void (*Handler)(int, const SignalInfo *);
    unsigned long Flags, Rest[3];
  } Action{onSignal, WithInfo | WithRestorer | OnOwnStack, {~0UL, ~0UL, ~0UL}};
  constexpr long MaskSize = 8;
  static constexpr Signal Caught[] = {Illegal, Trap,    Bus,     Arithmetic,
                                      Segment, BadCall, CpuTimer};
  for (Signal Number : Caught)
    callKernel(SystemCalls.SignalAction, Number, asArgument(&Action), 0,
               MaskSize);
}

void runnerMain() {
  map(wire::Code.Start, wire::Code.Size, NoAccess);
  for (const wire::Area &Area : wire::WritableAreas)
    map(Area.Start, Area.Size, ReadWrite);
  if (SystemCalls.SignalAction)
    catchSignals();
  Server TheServer;
  for (;;)
    TheServer.serveRequest();
}

} // namespace iselfuzz::runner
