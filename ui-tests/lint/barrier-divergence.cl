// options: -cl-std=CL2.0
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void condition(void) {
  if (get_local_id(0) < 16) {
    barrier(CLK_LOCAL_MEM_FENCE); //~ L0101
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void early_return(uint n) {
  size_t g = get_global_id(0);
  if (g >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE); //~ L0101
}

kernel void bound(void) {
  for (int i = get_local_id(0); i < 100; i += 64) SYNC; //~ L0101
}

kernel void later_break(global int *v) {
  for (int i = 0; i < 8; i++) {
    SYNC; //~ L0101
    if (v[get_global_id(0)] == i) break;
  }
}

kernel void skipped(void) {
  for (int i = 0; i < 8; i++) {
    if (get_local_id(0) == i) continue;
    SYNC; //~ L0101
  }
}

kernel void jumps(void) {
  if (get_local_id(0)) goto end;
  SYNC; //~ L0101
end:;
  int i = get_local_id(0);
again:
  SYNC; //~ L0101
  if (i--) goto again;
}

kernel void expressions(global int *v) {
  int l = get_local_id(0);
  v[get_global_id(0)] = l ? work_group_reduce_add(l) : 0; //~ L0101
  v[get_global_id(0)] = l && work_group_any(l); //~ L0101
  switch (l) { case 0: SYNC; } //~ L0101
  switch (get_group_id(0)) { case 0: if (l) break; case 1: SYNC; } //~ L0101
}

kernel void through_values(global int *v) {
  int rounds = 1, next = 0;
  if (atomic_inc(v) == 0) rounds = 2;
  while (rounds--) SYNC; //~ L0101
  for (int i = 0; i < 4; i++) {
    if (next) SYNC; //~ L0101
    next = get_local_id(0);
  }
}

void sync(void) { SYNC; }
void sync_if(int wanted) { if (wanted) sync(); }
int me(void) { return get_local_id(0); }
void find_me(private int *out) { *out = me(); }

kernel void helpers(void) {
  if (me()) sync(); //~ L0101
  sync_if(me()); //~ L0101
  int found;
  find_me(&found);
  if (found) SYNC; //~ L0101
}

kernel void sub_groups(global int *v, local int *t) {
  if (get_sub_group_local_id() < 4) *v = sub_group_reduce_add(1); //~ L0101
  if (get_sub_group_id() == 0) SYNC; //~ L0101
  event_t e = async_work_group_copy(t, v + get_local_id(0), 1, 0); //~ L0101
  wait_group_events(1, &e);
}

kernel void result_through_a_pointer(global float *v) {
  int exponent;
  frexp(v[get_global_id(0)], &exponent);
  if (exponent > 0) SYNC; //~ L0101
}

typedef struct { int id, rounds; } Share;
void take_share(Share *share, int rounds) { share->id = get_local_id(0); share->rounds = rounds; }
Share make_share(void) { Share share = { get_local_id(0), 4 }; return share; }
void fill(int *slots) { slots[get_local_id(0)] = get_local_id(0); }

kernel void filled_by_helpers(local int *t, int rounds) {
  Share share;
  take_share(&share, rounds);
  if (share.rounds) SYNC;
  if (share.id) SYNC; //~ L0101
  fill(t);
  SYNC;
  if (t[0]) SYNC;
}

kernel void returned_by_a_helper(void) {
  Share share = make_share();
  if (share.rounds) SYNC;
  if (share.id) SYNC; //~ L0101
}

kernel void components(int n) {
  int4 c = (int4)(n, (int2)(0, get_local_id(0)), 0);
  if (c.hi.x) SYNC; //~ L0101
  for (int i = 0; i < n; i++) c = c.yzwx;
  if (c.x) SYNC; //~ L0101
}

kernel void after_both_arms(int mode, int n) {
  if (mode) n = get_local_id(0);
  else n = 0;
  if (n) SYNC; //~ L0101
}

// Accepted.

void sync_when(int wanted, int other) { if (wanted) SYNC; }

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
  sync_when(n, get_local_id(0));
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

kernel void whole_sub_groups(global int *v) {
  if (get_sub_group_id() == 0) v[get_local_id(0)] = sub_group_reduce_add(1);
  if (sub_group_any(get_local_id(0) == 3)) sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void alone(void) { if (get_global_id(0)) SYNC; }

kernel void uniform_components(int n) {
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

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void multiples(int n) {
  for (int i = get_local_id(0); i < 32; i = i + get_local_size(0)) SYNC;
  if (get_group_id(0) * 8 + get_local_id(0) < n / 8 * 8) SYNC;
  if (get_local_id(0) < 8) SYNC;
  for (int i = get_local_id(0); i < 32; i += 4) SYNC; //~ L0101
}
