// Built once for each kind of block probe, with NAME set to tell them apart.

static volatile int Sink;

int NAME(int Way) {
  if (Way == 1) {
    Sink = 1;
    Sink = Sink + 3;
  } else if (Way == 2) {
    Sink = Sink * 7;
  }
  return Sink;
}
