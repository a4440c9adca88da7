kernel void sum(global const float *v, global float *total) {
  total[0] += v[get_global_id(0)]; //~ L0106
}

kernel void count(global const uint *key, global uint *bins) {
  bins[key[get_global_id(0)] & 15]++; //~ L0106
}

kernel void blur_in_place(global float *v, int width) {
  int at = get_global_id(1) * width + get_global_id(0);
  v[at] = v[at] + v[at + width]; //~ L0106
}

kernel void local_id_as_index(global const float *in, global float *out) {
  out[get_local_id(0)] = in[get_global_id(0)]; //~ L0106
}

kernel void reduce_in_place(global float *v) {
  int l = get_local_id(0);
  v += get_group_id(0) * get_local_size(0);
  v[l] *= v[l];
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) v[l] += v[l + s]; //~ L0106
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// Accepted.

// The first guess at the size, 256, makes the groups overlap.
kernel void two_each(global int *v) {
  int at = get_group_id(0) * 256 + get_local_id(0);
  v[at] = at;
  v[at + get_local_size(0)] = at;
}

kernel void strides(global float *v, int sx, int sy, int sz, int depth) {
  int at = get_global_id(0) * sx + get_global_id(1) * sy;
  for (int z = 0; z < depth; z++, at += sz) v[at] = at;
  v[at + sz] = at;
}

kernel void two_parts(global float *v, int from, int to) {
  v[from + get_local_id(0)] = get_local_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  v[to + get_local_id(0)] = v[from + 3];
}

kernel void one_value(global const int *v, global int *found) {
  if (v[get_global_id(0)]) *found = 1;
}

kernel void scatter(global const int *to, global const float *in, global float *out) {
  out[to[get_global_id(0)]] += in[get_global_id(0)];
}

kernel void rows(global float *v, int width, int pitch) {
  for (int x = 1; x < width; x++) v[get_global_id(0) * pitch + x] += v[get_global_id(0) * pitch + x - 1];
}

kernel void ring(global int *v, int size) { v[get_global_id(0) * 64 & (size - 1)] = get_global_id(0); }

kernel void one_result(global int *out) { *out = get_global_id(0); }

kernel void one_work_item(global int *total, int n) { *total += n; }

kernel void one_group(global int *v, global int *out) {
  v[get_local_id(0)] = get_local_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = v[0];
}
