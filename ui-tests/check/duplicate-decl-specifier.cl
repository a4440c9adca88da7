int f(const int const *p); //~ W0302
void g(global global int *p); //~ W0302
static static int h(void) { return 1; } //~ W0302
kernel void k(read_only read_only image2d_t image) {} //~ W0302

// Accepted.
typedef const int fixed;
int i(const fixed *const p);
