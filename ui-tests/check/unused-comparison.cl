void f(int a, int *p) {
  a == 1; //~ W0417
  for (; a; p[0] == a) {} //~ W0417

  // Accepted.
  a = p[0] == 1;
}
