kernel void fences(global int *v, local int *a, local int *b) {
  int l = get_local_id(0);
  a[l] = l;
  barrier(CLK_GLOBAL_MEM_FENCE);
  b[l] = a[0]; //~ L0103
  mem_fence(CLK_LOCAL_MEM_FENCE);
  v[l] = b[0]; //~ L0102
}

kernel void both_fences(global int *v, local int *t) {
  int l = get_local_id(0);
  t[l] = l;
  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  v[get_global_id(0)] = t[0];
}

kernel void global_memory(global int *v, global int *out) {
  v[get_global_id(0)] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = v[get_global_id(0) ^ 1]; //~ L0103
}
