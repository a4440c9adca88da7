// options: -cl-std=CL2.0
void f(global atomic_int *count, queue_t queue, int a) {
  *count += 1; //~ E0406
  *count = 1; //~ E0406
  a = -*count; //~ E0406
  a = queue + 1; //~ E0406

  // Accepted.
  a = atomic_fetch_add(count, 1) + (queue == CLK_NULL_QUEUE);
}
