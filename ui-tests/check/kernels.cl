struct nested { struct { size_t n; } inner; };
struct linked { global int *next; };
typedef size_t index_t;

kernel int returns(void) { return 0; }
static kernel void hidden(void) {}
kernel void no_space(int *v) {}
kernel void indirect(global int *global *v) {}
kernel void flag(bool on) {}
kernel void sized(index_t n, global size_t *fine) {}
kernel void members(struct nested a, struct linked b) {}
kernel void buffer(read_only global int *v) {}
kernel void both(read_only write_only image2d_t image) {}
kernel void several(image2d_t images[2]) {}
__attribute__((reqd_work_group_size(64))) kernel void short_size(void) {}
__attribute__((reqd_work_group_size(64, 1, 1))) void no_kernel(void) {}
__attribute__((vec_type_hint(bool))) kernel void hint(void) {}

sampler_t loose = CLK_FILTER_NEAREST;
const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;

kernel void images(image2d_t in, write_only image2d_t out) {
  image2d_t copy = in;
  write_imagef(in, (int2)(0), read_imagef(in, nearest, (int2)(0)));
  in = in;
}
