// options: -Whost-supplied
// Unlike clang: a file that is one raw string is checked as the program that it holds.
R"(
typedef float real;

kernel void scale(global real *p) {
    p[0] *= FACTOR; //~ W0833
    p[1] *= FACTOR;
}
)"
