void f(int *p, int a) {
  p = a ? p : 1; //~ W0412
  p = a ? a : p; //~ W0412

  // Accepted.
  p = a ? p : 0;
}
