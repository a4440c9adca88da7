void f(int *p, float *q, uint *u, const int *c, void *v, int a) {
  v = a ? p : q; //~ W0411
  v = a ? p : u; //~ W0411

  // Accepted.
  c = a ? p : c;
  v = a ? p : v;
}
