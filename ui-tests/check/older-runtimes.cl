// command: build
kernel void k(global float *v) {
  global float2 *pairs = v; //~ E0403
  pairs[0] = 0;
}
