kernel void never(global int *v, local int *t) {
  async_work_group_copy(t, v, 64, 0); //~ L0104
  v[get_local_id(0)] = t[get_local_id(0)];
}

kernel void some(global int *v, local int *t) {
  event_t e[2];
  e[0] = async_work_group_copy(t, v, 64, 0);
  e[1] = async_work_group_copy(t + 64, v, 64, 0); //~ L0104
  async_work_group_copy(t + 128, v, 64, 0); //~ L0104
  wait_group_events(1, e);
}

kernel void early(global int *v, local int *t) {
  event_t e = async_work_group_copy(t, v, 64, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  int x = t[get_local_id(0)]; //~ L0104
  wait_group_events(1, &e);
  t[get_local_id(0)] = x + 1;
  e = async_work_group_copy(v, t, 64, 0); //~ L0102
  wait_group_events(1, &e);
}

kernel void joined(global int *v, local int *t) {
  event_t e = async_work_group_copy(t, v, 64, 0);
  async_work_group_copy(t + 64, v, 64, e);
  wait_group_events(1, &e);
  v[get_local_id(0)] = t[get_local_id(0)];
}
