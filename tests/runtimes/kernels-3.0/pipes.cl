// Pipes. The kernels share one, and run in the order of their names.
// arguments: pipe

kernel void a_write(global ulong *out, global const ulong *in, write_only pipe ulong p) {
    size_t id = get_global_id(0);
    ulong packet = in[id];
    out[id] = 1 + write_pipe(p, &packet);
    reserve_id_t reserved = reserve_write_pipe(p, 2);
    if (is_valid_reserve_id(reserved)) {
        for (uint i = 0; i < 2; i++) packet = in[8 + 2 * id + i], write_pipe(p, reserved, i, &packet);
        commit_write_pipe(p, reserved);
    }
    out[8 + id] = get_pipe_max_packets(p);
}

kernel void b_count(global ulong *out, global const ulong *in, read_only pipe ulong p) {
    out[0] = get_pipe_num_packets(p);
}

kernel void c_read(global ulong *out, global const ulong *in, read_only pipe ulong p) {
    ulong first, second, third;
    read_pipe(p, &first);
    reserve_id_t reserved = work_group_reserve_read_pipe(p, 8);
    if (is_valid_reserve_id(reserved)) {
        read_pipe(p, reserved, get_local_id(0), &second);
        read_pipe(p, reserved, 4 + get_local_id(0), &third);
        work_group_commit_read_pipe(p, reserved);
        atomic_add((volatile global uint *)out, first + second + third);
    }
}
