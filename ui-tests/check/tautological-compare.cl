// options: -Wall
void f(int a, float x, volatile int v) {
  a = a < a; //~ W0424
  a = a == a; //~ W0424

  // Accepted.
  a = x != x || v == v;
}
