kernel void elsewhere(global int *p);
kernel void later(global int *p);

kernel void k(global int *p) {
    // Unlike clang: `check` rejects what `build` cannot compile.
    elsewhere(p); //~ E0706
    later(p);
}

kernel void later(global int *p) { *p = 1; }
