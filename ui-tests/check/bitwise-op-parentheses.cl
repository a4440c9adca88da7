// options: -Wbitwise-op-parentheses
void f(int a, int b) {
  a = a | b & 15; //~ W0422
  a = a & 1 ^ b; //~ W0422

  // Accepted.
  a = a | (b & 15) | b;
}
