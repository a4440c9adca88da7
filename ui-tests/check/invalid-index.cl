void f(int a, float x, int *p, int2 v, void *bytes) {
  a = a[0]; //~ E0410
  a = p[x]; //~ E0410
  a = p[p]; //~ E0410
  a = p[v]; //~ E0410

  // Accepted.
  a = p[v.x] + 1[p] + "abc"[true];
  p = &bytes[4];
}
