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
