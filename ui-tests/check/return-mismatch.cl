void nothing(void);
void f(void) { return 1; } //~ E0501
int g(void) { return; } //~ E0501
kernel void k(void) { return 0; } //~ E0501

// Accepted.
void h(void) { return nothing(); }
float i(int a) { return a; }
