void f(int *p, float *q, const int *c, void *v, int a) {
  a = p == q; //~ W0409
  a = p < q; //~ W0409

  // Accepted.
  a = p == c || p == v || p == (int *)q;
}
