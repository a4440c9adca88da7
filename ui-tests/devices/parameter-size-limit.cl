// options: --device=embedded
struct filter { float taps[64]; };

kernel void fits(struct filter f) {}
kernel void large(struct filter f, char more) {} //~ E0833
kernel void twice(struct filter f, struct filter g) {} //~ E0833
kernel void by_pointer(constant struct filter *f, char more) {}
