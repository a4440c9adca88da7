struct nested { struct { size_t n; } inner; };
struct linked { global int *next; };
typedef size_t index_t;

kernel void no_space(int *v) {} //~ E0322
kernel void indirect(global int *global *v) {} //~ E0322
kernel void flag(bool on) {} //~ E0322
kernel void sized(index_t n) {} //~ E0322
kernel void event(event_t e) {} //~ E0322
kernel void members(struct nested a, struct linked b) {} //~ E0322 E0322

// Accepted.
struct plain { int a[2]; float4 b; };
kernel void k(global size_t *a, local bool *b, constant struct linked *c, struct plain d, sampler_t e) {}
