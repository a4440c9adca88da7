// options: -cl-std=CL2.0
kernel void k(void) {
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(local void *scratch) {}); //~ E0415
  ^(int a) {}(); //~ E0415

  // Accepted.
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 0, NULL, NULL, ^(local void *scratch) {}, 4);
}
