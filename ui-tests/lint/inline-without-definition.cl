inline int plain(int x) { return x; } //~ L0302
inline int second(int x) { return x; }
inline int unused(int x) { return x; }
static inline int internal(int x) { return x; }
inline int external(int x) { return x; }
extern int external(int x);

kernel void k(global int *v, int n) { *v = second(n) + plain(n) + internal(n) + external(n); }
