struct nested { struct { size_t n; } inner; };
struct linked { global int *next; };
typedef size_t index_t;

kernel int returns(void) { return 0; } //~ E0321
static kernel void hidden(void) {} //~ E0321
kernel void no_space(int *v) {} //~ E0322
kernel void indirect(global int *global *v) {} //~ E0322
kernel void flag(bool on) {} //~ E0322
kernel void sized(index_t n, global size_t *fine) {} //~ E0322
kernel void members(struct nested a, struct linked b) {} //~ E0322 E0322
kernel void buffer(read_only global int *v) {} //~ E0313
kernel void both(read_only write_only image2d_t image) {} //~ E0313
kernel void several(image2d_t images[2]) {} //~ E0314
__attribute__((reqd_work_group_size(64))) kernel void short_size(void) {} //~ E0318
__attribute__((reqd_work_group_size(64, 1, 1))) void no_kernel(void) {} //~ E0318
__attribute__((vec_type_hint(bool))) kernel void hint(void) {} //~ E0318

sampler_t loose = CLK_FILTER_NEAREST; //~ E0314
const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;

kernel void images(image2d_t in, write_only image2d_t out) {
  image2d_t copy = in; //~ E0314
  write_imagef(in, (int2)(0), read_imagef(in, nearest, (int2)(0))); //~ E0416
  in = in; //~ E0406
}

int2 comma(image2d_t in, int2 at) { return (in, at); } //~ E0406
