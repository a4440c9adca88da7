// options: -Wall -Wno-uninitialized-local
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

kernel void inside_border(global int *v, local int *t, int width, int border) {
  int l = get_local_id(0), x = get_global_id(0);
  t[l] = v[x];
  if (x < border || x >= width - border) return;
  v[x] = t[l ^ 1]; //~ L0102
}

#define TIMES_8(x) x x x x x x x x
#define LONG_MIX TIMES_8(TIMES_8(TIMES_8(key = table[key & 63] ^ key >> 6;)))

kernel void large(global uint *v) {
  local uint table[64];
  uint key = v[get_global_id(0)];
  table[get_local_id(0)] = key;
  key += table[0]; //~ L0102
  SYNC;
  LONG_MIX
  v[get_global_id(0)] = key;
}

kernel void large_with_late_write(global uint *v) {
  local uint table[64];
  uint key = v[get_global_id(0)];
  table[get_local_id(0)] = key;
  SYNC;
  LONG_MIX
  table[get_local_id(0)] = key; //~ L0102
}

// Accepted.

kernel void ordered_reduce(global int *v, local int *t) {
  uint l = get_local_id(0);
  t[l] = v[l];
  for (uint s = 1; s < get_local_size(0); s *= 2) {
    SYNC;
    if (l % (2 * s) == 0) t[l] += t[l + s];
  }
  if (l == 0) *v = t[0];
}

kernel void ordered_scan(global int *v, local int *t, int n) {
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

kernel void ordered_transpose(global float *a, int n) {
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

kernel void launched_as_a_row(global float *v, local float *sums) {
  int x = get_local_id(0), y = get_local_id(1);
  for (int i = x; i < 128; i += get_local_size(0)) sums[y * 8 + i] = v[i + y];
}

kernel void locked(global int *v) {
  local int lock, total;
  while (atomic_xchg(&lock, 1)) {}
  total += v[get_global_id(0)];
  atomic_xchg(&lock, 0);
}
