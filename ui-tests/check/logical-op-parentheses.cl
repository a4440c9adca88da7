// options: -Wlogical-op-parentheses
void f(int a, int b) {
  a = a || b && a; //~ W0421
  a = a && b || a; //~ W0421

  // Accepted.
  a = a || (b && a) || b;
}
