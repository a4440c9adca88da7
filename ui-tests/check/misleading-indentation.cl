// options: -Wall
void f(int a, int *b) {
  if (a)
    a = 1;
    b[0] = 2; //~ W0504
  while (a)
    a--;
    b[1] = 2; //~ W0504

  // Accepted.
  if (a)
    a = 1;
  b[2] = a;
}
