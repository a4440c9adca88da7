kernel void k(global int *p) {
    int local = p[0]; //~ E0201
}
