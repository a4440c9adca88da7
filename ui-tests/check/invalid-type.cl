unsigned float a(void); //~ E0310
int long char b(void); //~ E0310
const c(void); //~ E0310
long long long d(void); //~ E0310
signed unsigned e(void); //~ E0310
struct s { int a; } int f(void); //~ E0310
void keyword(int half); //~ E0310
// Unlike clang: OpenCL C reserves complex types.
_Complex float g(void); //~ E0310
void h(void) { __auto_type unknown; } //~ E0310

// Accepted.
long unsigned int i(short signed a, unsigned b, char unsigned c);
void j(float4 v) { __auto_type copy = v; __typeof__(v.x) x = copy.y; }
