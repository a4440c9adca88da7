// Reverses each work-group's part of `data`. A barrier is missing between the two accesses to `tile`.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void reverse(global float *data) {
    local float tile[64];
    size_t id = get_local_id(0);
    tile[id] = data[get_global_id(0)];
    data[get_global_id(0)] = tile[63 - id];
}
