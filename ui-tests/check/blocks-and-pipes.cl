// options: -cl-std=CL2.0
void takes(int (^block)(void)); //~ E0324

kernel void k(read_only pipe int in, write_only pipe int out, global atomic_int *count) {
  int a = 0;
  float x;
  int (^unset)(void); //~ E0324
  int (^get)(void) = ^{ a = 1; return a; }; //~ E0408
  void (^outer)(void) = ^{ get(); }; //~ E0324
  read_pipe(out, &a); //~ E0401
  write_pipe(out, &x); //~ E0401
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(local void *scratch) {}); //~ E0415
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(int n) {}, 4); //~ E0401
  atomic_int mine = 0; //~ E0418
  *count += 1; //~ E0406
  int seen = *count; //~ W0414
}

void reversed(int pipe in); //~ E0310
