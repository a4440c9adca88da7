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
  v[l] = l ? work_group_reduce_add(l) : 0; //~ L0101
  v[l] = l && work_group_any(l); //~ L0101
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

typedef struct { int lane, rounds; } Share;
void take_share(Share *share, int rounds) { share->lane = get_local_id(0); share->rounds = rounds; }
Share make_share(void) { Share share = { get_local_id(0), 4 }; return share; }
void fill(int *slots) { slots[get_local_id(0)] = get_local_id(0); }

kernel void filled_by_helpers(local int *t, int rounds) {
  Share share;
  take_share(&share, rounds);
  if (share.rounds) SYNC;
  if (share.lane) SYNC; //~ L0101
  fill(t);
  SYNC;
  if (t[0]) SYNC;
}

kernel void returned_by_a_helper(void) {
  Share share = make_share();
  if (share.rounds) SYNC;
  if (share.lane) SYNC; //~ L0101
}

kernel void lanes(int n) {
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
