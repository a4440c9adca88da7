// options: --target=spirv64 -cl-std=CL2.0 -w
kernel void traps(global int *p) { //~ E0750
    if (*p < 0)
        __builtin_trap();
}

static void unreached(void) { __builtin_trap(); }

struct Flexible { int length; float items[]; };
kernel void flexible(global struct Flexible *p) { p->items[0] = 1; } //~ E0750

struct Ring { constant struct Ring *next; };
constant struct Ring ring = { &ring }; //~ E0750
constant struct Ring end = { 0 };
constant struct Ring list = { &end };

typedef int int5 __attribute__((ext_vector_type(5)));
int5 five(int x) { return x; } //~ E0750

extern constant sampler_t imported;
float4 unknown_sampler(image2d_t image) { return read_imagef(image, imported, (int2)0); } //~ E0750
float4 bad_sampler(image2d_t image) { return read_imagef(image, 0xE, (int2)0); } //~ E0750
float4 good_sampler(image2d_t image) { return read_imagef(image, CLK_ADDRESS_CLAMP, (int2)0); }

#define FOUR(x) int x##0, int x##1, int x##2, int x##3
#define SIXTEEN(x) FOUR(x##0), FOUR(x##1), FOUR(x##2), FOUR(x##3)
#define SIXTY_FOUR(x) SIXTEEN(x##0), SIXTEEN(x##1), SIXTEEN(x##2), SIXTEEN(x##3)
kernel void many(SIXTY_FOUR(a), SIXTY_FOUR(b), SIXTY_FOUR(c)) {}
kernel void too_many(SIXTY_FOUR(a), SIXTY_FOUR(b), SIXTY_FOUR(c), SIXTY_FOUR(d)) {} //~ E0750
