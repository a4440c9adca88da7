// options: -cl-std=CL2.0
void takes(int (^block)(void));

kernel void k(read_only pipe int in, write_only pipe int out, global atomic_int *count) {
  int a = 0;
  float x;
  int (^unset)(void);
  int (^get)(void) = ^{ a = 1; return a; };
  void (^outer)(void) = ^{ get(); };
  read_pipe(out, &a);
  write_pipe(out, &x);
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(local void *scratch) {});
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(int n) {}, 4);
  atomic_int mine = 0;
  *count += 1;
  a = *count;
}
