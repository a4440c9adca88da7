// options: -w
struct S { int x; };

kernel void k(struct S s) {
    // Unlike clang: `check` rejects what `build` cannot compile.
    printf("%d", s); //~ E0703
    printf("%d", s.x);
}
