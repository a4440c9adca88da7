void f(global int *p, int a) {
  a = (int)p; //~ W0408
  a = (uchar)p % 16; //~ W0408

  // Accepted.
  a = (size_t)p % 16 + (bool)p;
}
