#define TWICE(x) (2 * (x) + )

kernel void k(global int *p) {
    p[0] = TWICE(1); //~ E0201
    p[1] = TWICE(2);
}
