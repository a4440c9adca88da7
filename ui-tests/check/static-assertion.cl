_Static_assert(sizeof(float3) == 12, "three floats"); //~ E0327
struct member { int a; _Static_assert(sizeof(int) == 2, ""); }; //~ E0327
void f(char c) { _Static_assert(sizeof(c + c) == 1); } //~ E0327

// Accepted.
_Static_assert(sizeof(float3) == 16, "padded");
