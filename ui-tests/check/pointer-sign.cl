void f(int *p, uchar *bytes) {
  uint *u = p; //~ W0407
  char *text = bytes; //~ W0407

  // Accepted.
  u = (uint *)p;
  unsigned char *same = bytes;
}
