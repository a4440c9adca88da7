// options: -Wundecided-race
// A pragma for another rule does not count as turning on `lock-step`.
#pragma clang diagnostic ignored "-Wunused-variable"

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void halves(global int *v) { //~ L0108
    local int t[64];
    int id = get_local_id(0);
    t[id] = id;
    if ((id & 31) < 16)
        v[get_global_id(0)] = t[id + 16];
}
