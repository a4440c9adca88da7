void f(int *p, int a) {
  a = p == 1; //~ W0410
  a = a < p; //~ W0410

  // Accepted.
  a = p == 0 || p != NULL || *p == 1;
}
