int; //~ W0301
struct __attribute__((pakced)) pair { char a; int b; }; //~ W0303
unsigned long long big(void); //~ W0304
constant ulong most = 18446744073709551615; //~ W0402
constant float huge = 1e40f; //~ W0403
constant uchar white = 256, all_bits = -1; //~ W0405
static int missing(void); //~ W0307

int f(const int const *p, int *q, float *r, int a, char c) { //~ W0302
  a = 0.5f; //~ W0404
  q = p; //~ W0406
  uint *u = q; //~ W0407
  a = (int)q; //~ W0408
  a = q == r; //~ W0409
  a = q == 1; //~ W0410
  void *either = a ? q : r; //~ W0411
  q = a ? q : 1; //~ W0412
  a = missing() / (1 / 2); //~ W0415
  clamp(a, 0, 9); //~ W0416
  a == 1; //~ W0417
  if (a = 1) a = 2; //~ W0418
  if (a & 1 == 0) a = a << 8 + c; //~ W0418 W0419
  a = !a == c; //~ W0420
  if (c == 255); //~ W0423 W0502
  if (a)
    if (c) return 1;
  else return 2; //~ W0503
} //~ W0501

// These are quiet.
int g(int a) {
  if ((a = a + 1)) return (a > 0) & a < 9;
  switch (a) { case 0: return 1; default: for (;;) {} }
}
