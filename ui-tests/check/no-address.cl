void f(int a, float4 v, float4 *w) {
  int *p = &(a + 1); //~ E0409
  p = &1; //~ E0409
  float *x = &v.x; //~ E0409
  x = &w->y; //~ E0409

  // Accepted.
  // Unlike clang: a compound literal in a function is private, like a variable.
  p = &(int){a};
  w = &v;
}
