// options: -cl-std=CL3.1
kernel void k(global int *p, global int *q, int n, float x, ulong2 v) {
  printf("%zu %zx %td\n", sizeof n, get_global_id(0), p - q);
  printf("%zu\n", n); //~ L0204
  printf("%zf\n", x); //~ L0204
  printf("%v2zu\n", v); //~ L0204
}
