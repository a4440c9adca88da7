kernel void sign(global int *v) {} //~ W0315
kernel void transpose(global int *v) {}
float fract(float x, private float *whole) { return x; } //~ W0315
__attribute__((overloadable)) uint rotate(uint x, uint n) { return x; } //~ W0315

// Accepted: other parameters, a declaration, and a function that this version lacks.
float step(float x) { return x; }
__attribute__((overloadable)) float4 length(float16 v) { return v.lo.lo; }
__attribute__((overloadable)) float cos(float x);
uint ctz(uint x) { return 31 - clz(x & -x); }
