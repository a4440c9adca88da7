int sum(int count, ...); //~ E0319
int main(void); //~ E0319
int rows(void)[2]; //~ E0319
image2d_t image(void); //~ E0319
sampler_t sampler(void); //~ E0319

// Accepted.
struct row { int cells[2]; } row(void);
int main_loop();
// Unlike clang: `printf` may be declared with any prototype, as portable headers do.
int printf(constant char *format, ...);
