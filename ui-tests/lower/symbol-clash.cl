__attribute__((overloadable)) int width(read_only image2d_t i) { return get_image_width(i); }
__attribute__((overloadable)) int width(write_only image2d_t i) { return get_image_width(i); } //~ E0702

int first(int x) asm("shared");
float second(float x) asm("shared"); //~ E0702

kernel void k(global float *p) {
    p[0] = first(1);
    p[1] = second(2);
}

void k_as_function(global float *p) asm("k"); //~ E0702
kernel void caller(global float *p) { k_as_function(p); }

__attribute__((overloadable)) static int height(read_only image2d_t i) { return get_image_height(i); }
__attribute__((overloadable)) static int height(write_only image2d_t i) { return get_image_height(i); }
int both(read_only image2d_t a, write_only image2d_t b) { return height(a) + height(b); }

constant int one = 1;
constant int two asm("one") = 2; //~ E0702
constant int reserved asm("llvm.used") = 3; //~ E0702
