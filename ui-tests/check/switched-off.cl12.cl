kernel void unshared(__attribute__((nosvm)) global int *v); //~ E0305
kernel void both(read_write image2d_t image) {} //~ E0305

void f(void) {
  static constant int calls = 0; //~ E0305
  atomic_int *counter; //~ E0305
}

// Accepted.
static constant int table[] = {1};
kernel void k(global double *v) { v[0] = popcount(table[0]); }
