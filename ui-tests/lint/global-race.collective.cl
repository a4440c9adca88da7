// options: --device=intel-cpu
kernel void unrelated(global int *p, global int *q) {
  p[get_global_id(0)] = p[1] + sub_group_shuffle(q[0], 0u); //~ L0106
}

kernel void several_sub_groups(global int *p) {
  p[get_global_id(0)] = sub_group_shuffle(p[1], 0u) + get_sub_group_id(); //~ L0106
}

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void large_group(global int *p) {
  p[get_global_id(0)] = sub_group_shuffle(p[1], 0u); //~ L0106
}

// Accepted.

kernel void one_sub_group(global int *p) { p[get_global_id(0)] = sub_group_shuffle(p[1] + 1, 0u); }
