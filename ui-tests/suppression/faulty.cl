int a(void); // clspir: allow(opencl-unsupported-rgba) //~ W0821
int b(void); // clspir: allow(opencl-unsuported-rgba) //~ W0822
int c(void); // clspir: allow(E0301) //~ W0822
int d(void); // clspir: ignore W0413 //~ W0822
int e(void); // clspir: allow(unused-variable, local-memory-limit) as neither was looked for
#if 0
int f(void); // clspir: allow(W0413)
#endif
// clspir: allow(W0413) //~ W0821
