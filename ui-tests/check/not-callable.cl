int add(int a, int b);

void f(int a) {
  int min = 0;
  min(1, 2); //~ E0414
  add(1, 2)(3); //~ E0414
  a = 2 (a + 1); //~ E0414

  // Accepted.
  a = max(1, 2) + add(1, 2);
}
