// options: -Wsame-address-write
kernel void k(global float *total) {
  *total = 1; //~ L0401
  if (get_global_id(0) == 0) total[1] = 0;
}
