// options: -cl-std=CL2.0
int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); } //~ L0301
int odd(int n) { return n != 0 && even(n - 1); }
int depth(int n) { return n ? 1 + depth(n / 2) : 0; } //~ L0301

int through_block(int n) { //~ L0301
  int (^again)(void) = ^{ return through_block(n - 1); };
  if (n) return again();
  return 0;
}

// An enqueued block runs as a new kernel.
void descend(int n) {
  if (n) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ descend(n - 1); });
}

kernel void k(global int *v) { descend(even(*v)); }
