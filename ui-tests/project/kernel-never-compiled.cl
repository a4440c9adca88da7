// command: check .
// config: variants = { single = "-D PRECISION=32", double = "-D PRECISION=64" }

#if PRECISION == 64
kernel void in_double(global double *p) { *p = 1; }
#elif PRECISION == 32
kernel void in_single(global float *p) { *p = 1; }
#else
kernel void in_half(global half *p) { vstore_half(1, 0, p); } //~ W0832
#endif

#ifdef ROUTINE_AXPY
kernel void declared_only(global float *p);
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void axpy(global float *p) { *p = 1; } //~ W0832
#endif

#if 0
kernel void commented_out(void) {}
#endif
