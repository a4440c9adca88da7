// options: -Wundecided-race
#define KERNEL kernel __attribute__((reqd_work_group_size(64, 1, 1)))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void unstated(local int *t) { t[get_local_id(0)] = 0; } //~ L0108

KERNEL void scatter(global const int *to, local int *t) { //~ L0108
  t[to[get_global_id(0)]] = get_local_id(0);
}

// No guess at `n` is large enough to show this race.
KERNEL void late(global int *v, local int *t, long n) { //~ L0108
  t[get_local_id(0)] = 1;
  SYNC;
  for (long i = 0; i < n; i++) {
    v[get_global_id(0)] += t[0];
    if (i != 1000000) SYNC;
    t[get_local_id(0)] = i;
    SYNC;
  }
}

KERNEL void through_first_row(long n) { //~ L0108
  local int t[2][64];
  t[0][get_local_id(0) + (n == 1000000) * 64] = 1;
  t[1][63 - get_local_id(0)] = 2;
}

// Proved.

KERNEL void double_buffer(global const int *v, global int *out, int n) {
  local int t[2][64];
  int l = get_local_id(0), sum = 0;
  t[0][l] = v[l];
  for (int i = 0; i < n; i++) {
    SYNC;
    t[(i + 1) & 1][l] = v[i * 64 + l];
    sum += t[i & 1][63 - l];
  }
  out[get_global_id(0)] = sum;
}

kernel void no_local_memory(global int *v) { v[get_global_id(0)] = 0; }

KERNEL void reduce(global int *v, local int *t) {
  uint l = get_local_id(0);
  t[l] = v[get_global_id(0)];
  for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
    SYNC;
    if (l < s) t[l] += t[l + s];
  }
  v[get_global_id(0)] = t[l];
}

KERNEL void tiles(global const int *in, global int *out, local int *t, int n, int m) {
  for (int base = 0; base < n; base += m) {
    for (int i = get_local_id(0); i < m; i += 64) t[i] = in[base + i];
    SYNC;
    for (int i = 0; i < m; i++) out[get_global_id(0)] += t[i];
    SYNC;
  }
}

KERNEL void rows(global int *v, int n) {
  local int t[4][32];
  int row = get_local_id(0) / 16;
  for (int i = get_local_id(0) % 16; i < n; i += 16) t[row][i] = v[i];
}
