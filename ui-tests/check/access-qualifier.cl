typedef write_only image2d_t output;

kernel void buffer(read_only global int *v) {} //~ E0313
kernel void after_star(global int *read_only v) {} //~ E0313
kernel void both(read_only write_only image2d_t image) {} //~ E0313
kernel void changed(read_only output image) {} //~ E0313

// Accepted.
kernel void k(image2d_t a, read_only image3d_t b, __write_only image1d_t c, output d) {}
