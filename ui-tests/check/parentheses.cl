int f(int a, int b) {
  a = 0 < a < 9; //~ E0419
  a = a >= b > 0; //~ E0419
  if (a = 1) b = 2; //~ W0418
  while (a = b) b--; //~ W0418
  a = a & 1 == 0; //~ W0418

  // Accepted.
  if ((a = a + 1)) return (a > 0) & a < 9;
  return (a < b) < 1 == a < b;
}
