#define CALLS(f, g) static void f() { g(); g(); g(); g(); g(); g(); g(); g(); }
static void a() { barrier(CLK_LOCAL_MEM_FENCE); }
CALLS(b, a) CALLS(c, b) CALLS(d, c) CALLS(e, d) CALLS(f, e) CALLS(g, f)

kernel void large(global int *v) { g(); v[get_global_id(0)] = 0; } //~ L0109

// Accepted.

kernel void small(global int *v) { d(); v[get_global_id(0)] = 0; }
