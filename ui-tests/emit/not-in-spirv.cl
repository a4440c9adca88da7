// options: --target=spirv64
// command: build
kernel void check(global int *p) { //~ E0750
    if (*p < 0)
        __builtin_trap();
}
