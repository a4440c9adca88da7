void clear(int *p);

void f(const int *p, volatile int *v, int *q) {
  q = p; //~ W0406
  clear(v); //~ W0406
  const int **indirect = &q; //~ W0406

  // Accepted.
  p = q;
  q = (int *)p;
}
