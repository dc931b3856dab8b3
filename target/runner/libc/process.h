// How a program ends, and what it can learn of its surroundings.

/// 1 and the status after exit, 2 after abort, and else zeros.
uint8_t iselfuzz_status[2];
int iselfuzz_errno;

int *__errno_location(void) { return &iselfuzz_errno; }

// To exit is to jump to the end of a function that wraps the caller, which then
// restores every register that its own caller relies on. The labels have names,
// since an MCContext that is used again keeps stale symbols for numbered ones.
#if defined __aarch64__ && defined __LP64__
#define ARGUMENTS "x0", "x1", "x2", "x3"
#define SCRATCH "x4", "x5", "x30"
#define ENTER                                                                  \
  "mov x4, sp; adr x5, .Lleft%=; stp x4, x5, [x3]; str x29, [x3, 16]; blr "    \
  "x2; .Lleft%=:"
#define LEAVE "ldp x4, x5, [%0]; ldr x29, [%0, 16]; mov sp, x4; br x5"
#elif defined __riscv
#if __riscv_xlen == 64
#define WORD "d"
#else
#define WORD "w"
#endif
#define ARGUMENTS "a0", "a1", "a2", "a3"
#define SCRATCH "t1", "ra"
#define ENTER                                                                  \
  "s" WORD " sp, 0(a3); s" WORD " s0, 8(a3); jal t1, .Lenter%=; j .Lleft%=;"   \
  ".Lenter%=: s" WORD " t1, 16(a3); jalr a2; .Lleft%=:"
#define LEAVE                                                                  \
  "l" WORD " t1, 16(%0); l" WORD " sp, 0(%0); l" WORD " s0, 8(%0); jr t1"
#elif defined __x86_64__ && defined __LP64__
#define ARGUMENTS "rdi", "rsi", "rdx", "rcx"
#define SCRATCH "rax", "rbx"
#define ENTER                                                                  \
  "mov %%rsp, (%%rcx); mov %%rbp, 8(%%rcx); lea .Lleft%=(%%rip), %%rax;"       \
  "mov %%rax, 16(%%rcx); mov %%rsp, %%rbx; and $-16, %%rsp; call *%%rdx;"      \
  "mov %%rbx, %%rsp; .Lleft%=:"
#define LEAVE "mov 16(%0), %%rax; mov (%0), %%rsp; mov 8(%0), %%rbp; jmp *%%rax"
#endif

#ifdef ENTER
static uint64_t exit_point[3];

void iselfuzz_caller(void *, void *);

#define BIND(...) BIND_FOUR(__VA_ARGS__)
#define BIND_FOUR(first, second, third, fourth)                                \
  register void *a __asm__(first) = arguments;                                 \
  register void *b __asm__(second) = result;                                   \
  register void *c __asm__(third) = iselfuzz_caller;                           \
  register void *d __asm__(fourth) = exit_point

void iselfuzz_exiting_caller(void *arguments, void *result) {
  __builtin_unwind_init();
  BIND(ARGUMENTS);
  __asm__ volatile(ENTER
                   : "+r"(a), "+r"(b), "+r"(c), "+r"(d)
                   :
                   : SCRATCH, "memory");
}
#endif

PRIMITIVE _Noreturn void iselfuzz_leave(void) {
#ifdef ENTER
  __asm__ volatile(LEAVE : : "r"(exit_point) : SCRATCH, "memory");
#endif
  __builtin_trap();
}

_Noreturn void exit(int status) {
  iselfuzz_status[0] = 1;
  iselfuzz_status[1] = status;
  iselfuzz_leave();
}
ALIAS(_exit, exit);
ALIAS(_Exit, exit);

_Noreturn void abort(void) {
  iselfuzz_status[0] = 2;
  iselfuzz_leave();
}
ALIAS(_ZSt9terminatev, abort);

_Noreturn void __assert_fail(const char *test, const char *file, unsigned line,
                             const char *function) {
  abort();
}

// Nothing is run at exit.
int atexit(void (*function)(void)) { return 0; }
int __cxa_atexit(void (*function)(void *), void *object, void *library) {
  return 0;
}
int __cxa_guard_acquire(char *guard) { return !*guard; }
void __cxa_guard_release(char *guard) { *guard = 1; }

char *getenv(const char *name) { return NULL; }

/// In microseconds. Each look at it takes a tenth of a second.
static long now(void) {
  static long looks;
  return 100000 * (++looks % 20000);
}

long clock(void) { return now(); }

long time(long *seconds) {
  long result = now() / 1000000;
  if (seconds)
    *seconds = result;
  return result;
}

int gettimeofday(long *parts, void *zone) {
  long micro = now();
  parts[0] = micro / 1000000;
  parts[1] = micro % 1000000;
  return 0;
}

int clock_gettime(int which, long *parts) {
  gettimeofday(parts, NULL);
  parts[1] *= 1000;
  return 0;
}

static uint64_t random_state = 1;

void srand(unsigned seed) { random_state = seed; }
ALIAS(srandom, srand);

int rand(void) {
  random_state = random_state * 6364136223846793005 + 1442695040888963407;
  return random_state >> 33;
}
long random(void) { return rand(); }
double drand48(void) { return rand() / 2147483648.0; }

/// An input can give no function's address, so \p stand_in is called in place
/// of what is in its buffers.
PRIMITIVE void *iselfuzz_callee(void *given, void *stand_in) {
  return (uintptr_t)given - BUFFERS < HEAP - BUFFERS ? stand_in : given;
}
