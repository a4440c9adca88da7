void f(char c, uchar u, int a) {
  a = c == 255; //~ W0423
  a = 256 > u; //~ W0423
  a = u != -1; //~ W0423

  // Accepted.
  a = u == 255 || c == -1 || a == 0xffffffff;
}
