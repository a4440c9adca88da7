DEFINE_KERNEL(int, 3) //~ E0201

kernel void k(GLOBAL uint *p) { //~ E0202
    p[0] = 1;
}
