// Local memory, barriers, atomics and copies.
// arguments: local
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

static ulong neighbour(local ulong *shared, ulong mine) {
    shared[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong theirs = shared[(get_local_id(0) + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return theirs;
}

kernel void barriers_in_helpers(global ulong *out, global const ulong *in, local ulong *scratch) {
    ROW;
    local ulong own[4];
    out[0] = neighbour(scratch, in[0]);
    out[1] = neighbour(own, out[0]);
}

kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void reduction(global ulong *out, global const ulong *in, local ulong *scratch) {
    ROW;
    size_t id = get_local_id(0);
    scratch[id] = in[0];
    for (size_t stride = 2; stride; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride) scratch[id] += scratch[id + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = scratch[0];
}

kernel void atomics(global ulong *out, global const ulong *in, local ulong *scratch) {
    local uint count;
    if (get_local_id(0) == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    atomic_add((volatile global uint *)out, (uint)in[get_global_id(0)]);
    atomic_max((volatile global int *)(out + 1), (int)in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 + get_global_id(0)] = count;
}

kernel void asynchronous_copy(global ulong *out, global const ulong *in, local ulong *scratch) {
    event_t copied = async_work_group_copy(scratch, in + get_group_id(0), 4, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = scratch[3 - get_local_id(0)];
}
