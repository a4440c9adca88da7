kernel void k(global int *p) {
    p[0] = 1;
    else p[0] = 2; //~ E0202
    p[1] = # 1; //~ E0202
}
