void f(int a, int b) {
  if (a)
    if (b) a = 1;
  else a = 2; //~ W0503
  if (a) if (b) a = 1; else a = 2; //~ W0503

  // Accepted.
  if (a) { if (b) a = 1; else a = 2; }
  if (a) a = 1; else if (b) a = 2; else a = 3;
}
