static uint unreached(void) {
    uint lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

kernel void k(global uint *p) {
    if (0) *p = unreached();
    asm volatile("membar.gl;"); //~ E0701
}
