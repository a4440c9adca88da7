struct size { int width; };

void f(float4 a, int4 b, uchar4 c, float x, int *p, struct size s) {
  if (s) return; //~ E0407
  while (a > 0) {} //~ E0407
  switch (x) {} //~ E0407
  a = a ? a : a; //~ E0407
  a = c ? a : a; //~ E0407
  x = x ? 1 : 2; //~ E0407

  // Accepted.
  if (x || p) while (all(a > 0)) {}
  a = b > 0 ? a : x;
  a = p ? a : 1;
}
