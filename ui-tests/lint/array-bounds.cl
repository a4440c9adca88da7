struct packet { int head[2], tail[1]; };

int bounds(global struct packet *p) {
  int a[4] = {0}, *end = &a[4];
  a[4] = 1; //~ L0205
  a[-1] = p->head[2]; //~ L0205 L0205
  return p->tail[5] + sizeof a[9] + (0 ? a[9] : end[-1]);
}

int one_past_the_end(int4 q) {
  int rows[4][2] = {{0}}, *end = &rows[4][0];
  return end[-1] + q[4]; //~ L0205
}

void fill(int *a, int x) { for (int i = 0; i <= 4; i++) a[i] = x; } //~ L0205

int loops(int x, int n) {
  int a[8], b[4], rows[2][4];
  for (int i = 0; i <= 8; i++) a[i] = x; //~ L0205
  for (int i = 7; i >= 0; i--) x += a[i - 1]; //~ L0205
  for (int i = 0; i <= 4; i++) rows[0][i] = x; //~ L0205
  x += a[clamp(n, 0, 8)]; //~ L0205
  fill(b, x);
  return b[0] + rows[0][0];
}

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void large_group(global int *v) {
  local int t[64];
  t[get_local_id(0)] = *v; //~ L0205
}

int guarded(int x, int n) {
  int a[8] = {0};
  for (int i = 0; i <= 8; i++) if (i != 8) a[i] = x;
  for (int i = 0; i <= 7; i += 2) a[i + 1] = x;
  for (int i = 0; i < 8; i++) if (i < n - 1) a[i + 1] = x;
  for (int i = 0; i < 8; i++) if (i % 2 == 0) a[i + 1] = x;
  for (int i = 0; i < 8; i++) for (int j = 0; j <= i; j++) a[7 - i + j] = x;
  return n < 100 ? a[n] : a[0];
}

kernel void one_row_fits(global float *v) {
  local float t[256];
  int at = (get_local_id(2) * 4 + get_local_id(1)) * 256 + get_local_id(0);
  t[at] = *v;
}

kernel __attribute__((reqd_work_group_size(16, 8, 1))) void after_a_loop(global float *v, global float *out) {
  local float t[10][18];
  int x = get_local_id(0), y = get_local_id(1);
  for (int i = y * 16 + x; i < 180; i += 128) t[i / 18][i % 18] = v[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i <= 3; i++) sum += t[y + j][x + i]; //~ L0205
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(8, 1, 1))) void mirrored(global int *v) {
  int a[8] = {1, 2};
  v[get_global_id(0)] = a[abs((int)get_local_id(0) - 1)];
}

int past_the_last_step(void) {
  int a[16] = {0}, sum = 0;
  for (int i = 0; i < 16; i += 4) sum += a[i + 4]; //~ L0205
  return sum;
}

// The host may pass a count of 1.
kernel void counted_by_argument(global uint *v, uint count) {
    local uint one[1], two[2];
    if (get_local_id(0) == 0) {
        for (uint i = 0; i < count; i++) one[i] = two[i] = v[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = one[0] + two[0];
}
