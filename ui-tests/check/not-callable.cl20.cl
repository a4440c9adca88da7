// options: -cl-std=CL2.0
void f(int a) {
  a = memory_order_relaxed(1); //~ E0414

  // Accepted.
  a = ^(int b) { return b; }(memory_order_relaxed);
}
