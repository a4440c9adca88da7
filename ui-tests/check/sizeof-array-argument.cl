void f(uint w[16], uint *p, size_t n) {
  n = sizeof w; //~ W0429
  n = sizeof(w) / sizeof(w[0]); //~ W0429

  // Accepted.
  uint own[16];
  n = sizeof w[0] + sizeof p + sizeof own;
}
