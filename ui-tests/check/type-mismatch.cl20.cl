// options: -cl-std=CL2.0
kernel void k(read_only pipe int in, write_only pipe int out) {
  int a = 0;
  float x = 0;
  read_pipe(out, &a); //~ E0401
  write_pipe(out, &x); //~ E0401
  get_pipe_num_packets(a); //~ E0401
  to_global(a); //~ E0401
  enqueue_kernel(get_default_queue(), 0, 1, ^{}); //~ E0401
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(int n) {}, 4); //~ E0401

  // Accepted.
  a = read_pipe(in, &a) + write_pipe(out, &a) + get_pipe_max_packets(in) + get_pipe_max_packets(out);
  commit_read_pipe(in, reserve_read_pipe(in, 1));
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(local void *scratch) {}, 4);
}
