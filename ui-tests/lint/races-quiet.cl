// options: -Wall
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void reduce(global int *v, local int *t) {
  uint l = get_local_id(0);
  t[l] = v[l];
  for (uint s = 1; s < get_local_size(0); s *= 2) {
    SYNC;
    if (l % (2 * s) == 0) t[l] += t[l + s];
  }
  if (l == 0) *v = t[0];
}

kernel void scan(global int *v, local int *t, int n) {
  int l = get_local_id(0), step = 1;
  t[2 * l] = v[2 * l];
  t[2 * l + 1] = v[2 * l + 1];
  for (int d = n >> 1; d > 0; d >>= 1, step *= 2) {
    SYNC;
    if (l < d) t[step * (2 * l + 2) - 1] += t[step * (2 * l + 1) - 1];
  }
  if (l == 0) t[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    step >>= 1;
    SYNC;
    if (l < d) {
      int a = step * (2 * l + 1) - 1, b = a + step, old = t[a];
      t[a] = t[b];
      t[b] += old;
    }
  }
}

kernel void two_buffers(local int *from, local int *to) {
  int l = get_local_id(0);
  for (int d = 1; d < get_local_size(0); d <<= 1) {
    to[l] = l >= d ? from[l] + from[l - d] : from[l];
    SYNC;
    local int *other = from;
    from = to;
    to = other;
  }
}

kernel void sort(local int *t) {
  uint l = get_local_id(0);
  for (uint k = 2; k <= get_local_size(0); k *= 2)
    for (uint j = k / 2; j > 0; j /= 2) {
      uint other = l ^ j;
      if (other > l && (t[l] > t[other]) == !(l & k)) {
        int x = t[l];
        t[l] = t[other];
        t[other] = x;
      }
      SYNC;
    }
}

kernel void transpose(global float *a, int n) {
  local float tile[32][33];
  int x = get_local_id(0), y = get_local_id(1);
  for (int i = 0; i < 32; i += 8) tile[y + i][x] = a[(y + i) * n + x];
  SYNC;
  for (int i = 0; i < 32; i += 8) a[(y + i) * n + x] = tile[x][y + i];
}

kernel void groups_of_16(global int *v, local int *t) {
  int l = get_local_id(0);
  t[l] = v[l];
  t[l + 16] = v[l + 16];
  t[l] += t[l + 16];
}

kernel void parts(global int *v, local int *t, int first, int second) {
  int l = get_local_id(0);
  t[first + l] = v[l];
  t[second + l] = v[l + 1];
}

kernel void harmless(global int *v) {
  local int found, winner, bins[64];
  found = 0;
  bins[get_local_id(0)] = 0;
  SYNC;
  if (v[get_global_id(0)]) found = 1;
  if (v[get_global_id(0)] == 7) winner = get_local_id(0);
  atomic_inc(&bins[get_local_id(0) / 2]);
  SYNC;
  v[get_global_id(0)] = found + winner;
}

kernel void either(global int *v, local int *t, float choice) {
  int l = get_local_id(0);
  if (choice > 0) t[l] = 1; else v[l] = t[0];
}

kernel void columns(global int *v, local int *t) {
  int y = get_local_id(1);
  t[y] += v[get_local_id(0)];
}

kernel void own_element(global int *v, local int *t) {
  int l = get_local_id(0);
  t[l] = v[l];
  if (l == 0 && v[1] > 0) v[0] = t[0];
}

kernel void own_bins(global int *v, local int *t) {
  int l = get_local_id(0);
  for (int i = 0; i < 4; i++) t[4 * l + i] = 0;
  t[4 * l + (v[l] & 3)]++;
}

kernel void halo(global int *v, local int *t) {
  int l = get_local_id(0);
  t[l + 1] = v[l];
  if (l == 31) t[33] = 0;
}

kernel void task(global int *v, local int *t) {
  *t = 1;
  *v = atomic_inc(t);
}

kernel void counts_of_one_work_item(global uchar *v, local int *own, local int *common) {
  int l = get_local_id(0), bin = v[l];
  own[l * 256 + bin]++;
  if (l == 0) common[bin]++;
}

constant uint primes[64] = {2, 3, 5};

kernel void table_and_own_state(global uint *v, local uint *table, local uint *state) {
  uint l = get_local_id(0), size = get_local_size(0);
  for (uint i = l; i < 64; i += size) table[i] = primes[i];
  SYNC;
  for (uint i = 0; i < 4; i++) state[i * size + l] = primes[(l + i) & 63];
  v[l] = table[state[(v[l] & 3) * size + l] & 63];
}
