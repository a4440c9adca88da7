// options: -cl-std=CL2.0
void reversed(int pipe in); //~ E0310
void generic_atomic(global _Atomic(int) *a); //~ E0310

// Accepted.
void ordered(read_only pipe int in, global atomic_int *a);
