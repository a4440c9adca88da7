int a(void); // clspir: allow(opencl-unsupported-rgba) //~ W0821
int e(void); // clspir: allow(unused-variable, local-memory-limit) as neither was looked for
#if 0
int f(void); // clspir: allow(W0413)
#endif
// clspir: allow(W0413) //~ W0821
