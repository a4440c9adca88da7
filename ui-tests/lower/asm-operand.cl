// options: --target=nvptx64
struct Pair { uint a, b; };

kernel void k(global uint *p, struct Pair pair) {
    asm("mov.u32 %0, %laneid;" : "=r"(*p)); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p)); //~ E0704
    asm("mov.u32 %0, 1;" : "=v"(*p)); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p) : "n"(p[1])); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p) : "l"(pair)); //~ E0704
    asm("add.u32 %0, %0, 1;" : "+r"(*p) : "0"(p[1])); //~ E0704
}

kernel void accepted(global uint *p) {
    asm("mov.u32 %0, %%laneid;" : "=r"(*p));
    asm("add.u32 %[sum], %[sum], %1;" : [sum] "+r"(*p) : "n"(2 + 2));
}
