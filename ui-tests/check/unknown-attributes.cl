struct __attribute__((pakced)) pair { char a; int b; }; //~ W0303
__attribute__((max_registers(32))) kernel void k(void) {} //~ W0303
// A keyword may name an attribute.
__attribute__((int(4, 1, 1))) kernel void keyword(void) {} //~ W0303

// Accepted.
__attribute__((__always_inline__, nothrow, const)) int f(void);
