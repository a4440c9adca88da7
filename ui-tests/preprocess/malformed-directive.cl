#ifdef (N) //~ E0111
#endif
#include a.h //~ E0111
#include "" //~ E0111
#line ten //~ E0111
#define ID(x) x
ID(
#pragma unroll //~ E0111
)

// Accepted: operands that macros expand to, and a conditional within macro arguments.
#define HEADER <opencl-c.h>
#include HEADER
constant int a = ID(
#ifdef HEADER
    1
#endif
);
