// options: --target=nvptx64
// command: build
struct Pair { uint a, b; };

kernel void k(global uint *p, struct Pair pair) {
    asm("mov.u32 %0, %laneid;" : "=r"(*p)); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p)); //~ E0704
    asm("mov.u32 %0, 1;" : "=v"(*p)); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p) : "n"(p[1])); //~ E0704
    asm("mov.u32 %0, %1;" : "=r"(*p) : "l"(pair)); //~ E0704
    asm("add.u32 %0, %0, 1;" : "+r"(*p) : "0"(p[1])); //~ E0704
}
