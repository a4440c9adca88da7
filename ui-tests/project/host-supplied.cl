// options: -Whost-supplied
R"(
typedef float real;

kernel void scale(global real *p) {
    p[0] *= FACTOR; //~ W0833
    p[1] *= FACTOR;
}
)"
