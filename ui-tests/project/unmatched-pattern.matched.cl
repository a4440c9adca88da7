// command: check .
// config: files = [{ match = "unmatched-*.cl", options = "-D N=1" }]

kernel void k(global int *p) { *p = N; }
