// options: -cl-std=CL2.0
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

void sync_if(int wanted, int other) { if (wanted) SYNC; }

kernel void uniform(global int *v, int n) {
  int i = get_local_id(0);
  if (i < n) v[i] = 0;
  if (get_group_id(0) >= n || v[n]) return;
  for (i = 0; i < n; i++) {
    if (get_local_id(0) == 0) v[i]++;
    SYNC;
    if (get_local_id(0) > i) continue;
    v[0] = 0;
  }
  if (work_group_any(get_local_id(0) == n)) SYNC;
  if (get_global_id(0) / get_local_size(0) == 1) SYNC;
  if (get_global_id(0) - get_local_id(0) < n) SYNC;
  for (int j = get_local_id(0); j < 256; j += 64) SYNC;
  for (int j = 0; j < n; j++) if (j == get_local_id(0)) break;
  switch (n) {
  case 0: { if (get_local_id(0)) break; v[0] = 2; break; }
  case 1: SYNC;
  }
  sync_if(n, get_local_id(0));
  if (get_local_id(0)) return;
  v[0] = 1;
}

kernel void all_return(global int *v, int n) {
  if (n) {
    if (get_local_id(0)) return;
    *v = 1;
    return;
  }
  SYNC;
}

kernel void members(int n) {
  struct { int id, count; } state = {get_local_id(0), n};
  if (state.count) SYNC;
}

kernel void rows(global int *v, int height) {
  if (get_global_id(1) >= height) return;
  v[get_local_id(0)] = 0;
  SYNC;
}

kernel void sub_groups(global int *v) {
  if (get_sub_group_id() == 0) v[get_local_id(0)] = sub_group_reduce_add(1);
  if (sub_group_any(get_local_id(0) == 3)) sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void alone(void) { if (get_global_id(0)) SYNC; }

kernel void lanes(int n) {
  int2 c = (int2)(get_local_id(0), get_group_id(0)), d;
  if (c.y > n) return;
  d = c.yx * 2;
  d += (int2)(1, get_local_id(0));
  if (d.x > n) return;
  c.x = n;
  if (any(c > n)) return;
  SYNC;
}

kernel void other_arm(int mode, int n) {
  if (mode) n = get_local_id(0);
  else if (n) SYNC;
}
