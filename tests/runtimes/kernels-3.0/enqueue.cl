// Blocks, and kernels that enqueue them.
// arguments: queue

kernel void called(global ulong *out, global const ulong *in, queue_t queue) {
    ulong base = in[get_global_id(0)];
    ulong (^add)(ulong) = ^(ulong x) { return base + x; };
    out[get_global_id(0)] = add(3) ^ add(in[9]);
}

kernel void plain(global ulong *out, global const ulong *in, queue_t queue) {
    global ulong *row = out + 64 * get_global_id(0);
    ulong base = in[get_global_id(0)];
    row[0] = 1 + enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2, 4, 2), ^{
        row[get_global_id(0)] = base + get_local_id(0);
    });
    size_t sizes[2] = {2, 3};
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(sizes), ^{
        row[8 + get_global_id(0) + 4 * get_global_id(1)] = get_work_dim();
    });
    row[32] = get_kernel_work_group_size(^{ row[33] = 1; }) > 0;
}

kernel void with_local_memory(global ulong *out, global const ulong *in, queue_t queue) {
    global ulong *row = out + 64 * get_global_id(0);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), ^(local void *a, local void *b) {
        local ulong *first = a, *second = b;
        size_t id = get_local_id(0);
        first[id] = in[id], second[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        row[id] = first[3 - id] + second[3 - id];
    }, 32u, 32u);
}

kernel void with_events(global ulong *out, global const ulong *in, queue_t queue) {
    global ulong *row = out + 64 * get_global_id(0);
    clk_event_t gate = create_user_event(), first;
    row[2] = 4 + is_valid_event(gate);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &gate, &first, ^{ row[0] = 5; });
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &first, NULL, ^{ row[1] = row[0] * 7; });
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
    release_event(first);
}
