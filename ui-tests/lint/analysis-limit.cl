#define CALLS(f, g) static void f() { g(); g(); g(); g(); g(); g(); g(); g(); }
static void a() { barrier(CLK_LOCAL_MEM_FENCE); }
CALLS(b, a) CALLS(c, b) CALLS(d, c) CALLS(e, d) CALLS(f, e) CALLS(g, f)

kernel void large(global int *v) { g(); v[get_global_id(0)] = 0; } //~ L0109

// Accepted.

kernel void small(global int *v) { d(); v[get_global_id(0)] = 0; }

// Too many work-items to run.

__attribute__((reqd_work_group_size(4096, 1, 1))) kernel void wide(global int *v) { //~ L0109
    local int t[4096];
    t[get_local_id(0)] = v[get_global_id(0)];
    v[get_global_id(0)] = t[4095 - get_local_id(0)];
}
