void f(int a, int b) {
  a = !a == b; //~ W0420
  a = !a & 4; //~ W0420

  // Accepted.
  a = (!a) == b;
  a = !a == !b;
}
