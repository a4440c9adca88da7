// options: -Werror=incompatible-pointer-types
kernel void k(global float *v) {
  global float2 *pairs = v; //~ E0403
}
