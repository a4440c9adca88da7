// The forms of pipes, enqueuing and group functions that no runtime test has.

int pipes(read_only pipe int4 from, write_only pipe int4 to) {
    reserve_id_t read = sub_group_reserve_read_pipe(from, 2), written = work_group_reserve_write_pipe(to, 2);
    sub_group_commit_read_pipe(from, read);
    work_group_commit_write_pipe(to, written);
    sub_group_commit_write_pipe(to, sub_group_reserve_write_pipe(to, 1));
    commit_read_pipe(from, reserve_read_pipe(from, 1));
    return get_pipe_num_packets(to) + get_pipe_max_packets(from);
}

kernel void queries(global uint *out, queue_t queue) {
    size_t sizes[3] = {1, 2, 3};
    ndrange_t range = ndrange_3D(sizes, sizes, sizes);
    void (^nothing)(void) = ^{};
    clk_event_t marker, done;
    out[0] = get_kernel_preferred_work_group_size_multiple(nothing);
    out[1] = get_kernel_sub_group_count_for_ndrange(range, nothing);
    out[2] = get_kernel_max_sub_group_size_for_ndrange(range, ^{ out[3] = 1; });
    enqueue_marker(queue, 0, NULL, &marker);
    enqueue_kernel(queue, 0, range, 1, &marker, &done, ^(local void *p) { *out = *(local uint *)p; }, 4u);
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, out);
}

int vendors(int x, global const uint *p) {
    return intel_sub_group_shuffle_down(x, x, 1u) + intel_sub_group_reduce_add((short)x) + intel_sub_group_block_read(p);
}

float uniform_arithmetic(int x, float y) {
    return work_group_reduce_mul(y) + work_group_scan_inclusive_xor(x) + work_group_scan_exclusive_logical_and(x);
}
