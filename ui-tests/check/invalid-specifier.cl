restrict int a(void); //~ E0311
inline constant int b = 1; //~ E0311
kernel constant int c = 1; //~ E0311
static extern int d(void); //~ E0311
typedef void defined(void) {} //~ E0311
void parameter(static int a); //~ E0311
struct member { static int a; }; //~ E0311
void two_types(image1d_t image3d_t); //~ E0311

void f(void) {
  register int r; //~ E0311
  auto int s; //~ E0311
  static int nested(void); //~ E0311
}

// Accepted.
static inline int g(global int *restrict p) { extern int h(void); return *p; }
