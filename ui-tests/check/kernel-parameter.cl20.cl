// options: -cl-std=CL2.0
struct unnamed_space { int *next; };
kernel void generic_pointer(int *v) {} //~ E0322
kernel void behind(int *global *v) {} //~ E0322
kernel void member(struct unnamed_space a) {} //~ E0322

// Accepted.
struct linked { global int *next; };
kernel void k(global int *global *v, struct linked list) {}
