#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float x, y; } Pair;
typedef struct { Pair at, speed; int hits; } Bead;
typedef struct { int count; Bead *beads; } Chain;

Chain *make(int count) {
  Chain *chain = calloc(1, sizeof *chain);
  if (count < 1 || !(chain->beads = calloc(count, sizeof(Bead)))) {
    fputs("no chain\n", stderr);
    exit(2);
  }
  for (int i = 0; i < count; i++)
    chain->beads[i].at = (Pair){i, sin(0.3 * i)};
  chain->count = count;
  return chain;
}

// Its vector loop is guarded by a check that the arrays do not overlap.
__attribute__((noinline)) void relax(double *to, const double *from, int n) {
  for (int i = 1; i < n; i++)
    to[i] = 0.3 * from[i - 1] + 0.7 * from[i];
}

double integrate(double (*f)(double), int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += f(0.1 * i);
  return sum;
}

int main(void) {
  Chain *chain = make(40);
  double *a = calloc(40, sizeof *a), b[40] = {0};
  for (int i = 0; i < chain->count; i++)
    a[i] = hypot(chain->beads[i].at.x, chain->beads[i].at.y);
  for (int round = 0; round < 3; round++) {
    relax(b, a, 40);
    relax(a, b, 40);
  }
  if (a[39] > 30)
    printf("%.3f %g\n", a[39], integrate(cos, 5));
  free(a);
  exit(0);
}
