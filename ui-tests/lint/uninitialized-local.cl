kernel void sum(global const float *in, global float *out) {
  local float t[64];
  size_t l = get_local_id(0);
  t[l] += in[get_global_id(0)]; //~ L0107
  out[get_global_id(0)] = t[l];
}

kernel void halo(global float *v) {
  local float t[66];
  size_t l = get_local_id(0);
  t[l + 1] = v[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  v[get_global_id(0)] = t[l] + t[l + 1]; //~ L0107
}

kernel void counts(global const uchar *key, local int *bins) {
  atomic_inc(&bins[key[get_global_id(0)]]); //~ L0107
}

// Accepted.

kernel void as_many_as_the_host_says(global float *v, local float *t, int n) {
  int l = get_local_id(0);
  t[l] = v[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < n; i++) v[get_global_id(0)] += t[i];
}
