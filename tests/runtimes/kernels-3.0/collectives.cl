// Work-group and sub-group functions.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

kernel void work_group(global ulong *out, global const ulong *in) {
    ROW;
    int mine = in[0];
    out[0] = work_group_reduce_add(mine);
    out[1] = work_group_reduce_min(mine);
    out[2] = work_group_reduce_min((uint)mine);
    out[3] = work_group_scan_inclusive_max(mine);
    out[4] = work_group_scan_exclusive_add((float)(mine & 255));
    out[5] = work_group_broadcast(in[1], 2);
    out[6] = work_group_broadcast(mine, 1, 0);
    out[7] = 4 + !!work_group_any(mine & 1) + 2 * !!work_group_all(mine & 1);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    out[8] = get_global_linear_id() + 16 * get_local_linear_id() + 256 * get_enqueued_local_size(0);
}

kernel __attribute__((intel_reqd_sub_group_size(4)))
void sub_group(global ulong *out, global const ulong *in) {
    ROW;
    int mine = in[0];
    out[0] = sub_group_reduce_max(mine);
    out[1] = sub_group_scan_inclusive_add(mine);
    out[2] = sub_group_broadcast(mine, 1);
    out[3] = 4 + !!sub_group_any(mine & 1) + 2 * !!sub_group_all(mine & 1);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[4] = get_sub_group_size() + 16 * get_sub_group_local_id() + 256 * get_num_sub_groups();
    out[5] = sub_group_shuffle(mine, 3 - get_sub_group_local_id());
    out[6] = sub_group_shuffle_xor(mine, 1);
    out[7] = sub_group_ballot(mine & 1).x;
}
