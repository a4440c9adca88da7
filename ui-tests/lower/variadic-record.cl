// options: -w
struct S { int x; };

kernel void k(struct S s) {
    printf("%d", s); //~ E0703
    printf("%d", s.x);
}
