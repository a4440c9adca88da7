int;
struct __attribute__((pakced)) pair { char a; int b; };
unsigned long long big(void);
constant ulong most = 18446744073709551615;
constant float huge = 1e40f;
constant uchar white = 256, all_bits = -1;
static int missing(void);

int f(const int const *p, int *q, float *r, int a, char c) {
  a = 0.5f;
  q = p;
  uint *u = q;
  a = (int)q;
  a = q == r;
  a = q == 1;
  void *either = a ? q : r;
  q = a ? q : 1;
  a = missing() / (1 / 2);
  clamp(a, 0, 9);
  a == 1;
  if (a = 1) a = 2;
  if (a & 1 == 0) a = a << 8 + c;
  a = !a == c;
  if (c == 255);
  if (a)
    if (c) return 1;
  else return 2;
}

// These are quiet.
int g(int a) {
  if ((a = a + 1)) return (a > 0) & a < 9;
  switch (a) { case 0: return 1; default: for (;;) {} }
}
