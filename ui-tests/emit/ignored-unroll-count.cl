// options: -Wall --target=spirv64
void clear(int *p, int n) {
#pragma unroll 4
    for (int i = 0; i < n; i++) p[i] = 0; //~ W0753
    __attribute__((opencl_unroll_hint(2))) while (n--) p[n] = 1; //~ W0753
#pragma unroll
    for (int i = 0; i < 8; i++) p[i] = 2;
#pragma unroll 1
    for (int i = 0; i < 8; i++) p[i] = 3;
}
