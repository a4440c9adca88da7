// options: --target=spirv64
// command: build
__attribute__((weak)) int scale(void) { return 1; } //~ W0754
__attribute__((weak)) int theirs(void);
kernel void k(global int *p) { *p = scale() * theirs(); }
