int b(void); // clspir: allow(opencl-unsuported-rgba) //~ W0822
int c(void); // clspir: allow(E0301) //~ W0822
int d(void); // clspir: ignore W0413 //~ W0822
int e(void); // clspir: allow( ) //~ W0822
float f(float4 c) { return c.r; } /* clspir: allow( W0413 ) with a reason */
// A comment that only mentions clspir: allow is none.
