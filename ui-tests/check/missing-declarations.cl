int; //~ W0301
struct outer { float; int a; }; //~ W0301
void f(void) { const long; } //~ W0301

// Accepted.
struct later;
enum { ONE };
struct anonymous { struct { int a; }; };
