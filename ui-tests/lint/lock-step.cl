// options: -Wall -Wno-uninitialized-local
kernel void warps(local int *t) {
  int l = get_local_id(0);
  if ((l & 31) > 0) t[l] += t[l - 1]; //~ L0105
}

kernel void ordered(local int *t) {
  int l = get_local_id(0), x = (l & 31) > 0 ? t[l - 1] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  t[l] += x;
}
