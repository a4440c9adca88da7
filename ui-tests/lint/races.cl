// options: -Wall
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void reverse(global int *v) {
  local int t[256];
  int l = get_local_id(0);
  t[l] = v[l];
  v[l] = t[255 - l]; //~ L0102
}

kernel void reduce(global int *v, local int *t, int n) {
  int l = get_local_id(0);
  t[l] = v[l];
  SYNC;
  for (int s = n / 2; s > 0; s /= 2)
    if (l < s) t[l] += t[l + s]; //~ L0102
}

kernel void scan(local int *t) {
  int l = get_local_id(0);
  for (int d = 1; d < get_local_size(0); d *= 2) {
    if (l >= d) t[l] += t[l - d]; //~ L0102
    SYNC;
  }
}

kernel void tiles(global float *a, int n) {
  local float tile[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (int i = 0; i < n; i += 16) {
    tile[y][x] = a[y * n + i + x]; //~ L0102
    SYNC;
    for (int k = 0; k < 16; k++) sum += tile[y][k];
  }
  a[y * n + x] = sum;
}

int right(local int *t) { return t[get_local_id(0) + 1]; } //~ L0102

kernel void helper(global int *v, local int *t) {
  t[get_local_id(0)] = 1;
  v[get_global_id(0)] = right(t);
}

kernel void counters(global int *v) {
  local int last, total, bins[16];
  last = v[get_global_id(0)]; //~ L0102
  total += 1; //~ L0102
  if (get_local_id(0) == 0) bins[0] = 0;
  atomic_inc(bins); //~ L0102
}

kernel void fences(global int *v, local int *a, local int *b) {
  int l = get_local_id(0);
  a[l] = l;
  barrier(CLK_GLOBAL_MEM_FENCE);
  b[l] = a[0]; //~ L0103
  mem_fence(CLK_LOCAL_MEM_FENCE);
  v[l] = b[0]; //~ L0102
}

kernel void warps(local int *t) {
  int l = get_local_id(0);
  if ((l & 31) > 0) t[l] += t[l - 1]; //~ L0105
}

kernel void table(global uint *v, constant uint *source) {
  local uint t[256];
  for (int i = get_local_id(0); i < 256; i += get_local_size(0)) t[i] = source[i];
  v[get_global_id(0)] = t[v[get_global_id(0)] & 255]; //~ L0102
}

kernel void transpose(global float *v) {
  local float tile[16][17];
  int2 l = (int2)(get_local_id(0), get_local_id(1));
  tile[l.y][l.x] = v[l.y * 16 + l.x];
  v[l.y * 16 + l.x] = tile[l.x][l.y]; //~ L0102
}

kernel void halves(global int *v) {
  local int t[256];
  int l = get_local_id(0);
  t[l] = v[l];
  if (l < 128) v[l] = t[l + 128]; //~ L0102
}

kernel void tile_by_tile(global float *v, local float *t, int n) {
  int l = get_local_id(0), size = get_local_size(0);
  for (int j = 0; j < n; j += size) {
    t[l] = v[j + l]; //~ L0102
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < size; i++) v[l] += t[i];
  }
}

kernel void until_settled(global int *v) {
  local int changed;
  do {
    if (get_local_id(0) == 0) changed = v[0]; //~ L0102
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (changed);
}

kernel void plain_histogram(global uchar *v, local int *bins) {
  bins[v[get_global_id(0)]]++; //~ L0102
}

constant uint squares[64] = {0, 1, 4};
uint look_up(local uint *table, uint *key) { return table[*key & 63]; } //~ L0102

kernel void copied_table(global uint *v, global uint *count) {
  local uint table[64];
  for (uint i = get_local_id(0); i < 64; i += get_local_size(0)) table[i] = squares[i];
  if (get_global_id(0) >= *count) return;
  uint key = v[get_global_id(0)];
  v[get_global_id(0)] = look_up(table, &key);
}
