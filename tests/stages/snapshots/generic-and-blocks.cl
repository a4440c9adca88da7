// options: -cl-std=CL2.0 --dialect=clang
global atomic_int counter;

global int *narrow(int *p) { return to_global(p); }
int count(void) { return atomic_fetch_add_explicit(&counter, 1, memory_order_relaxed); }

int capture(int x) {
    int (^add)(int) = ^(int y) { return x + y; };
    return add(2);
}
