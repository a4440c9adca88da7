// options: -Wunused-parameter
int one(int a) { return 1; } //~ W0312
void assigned(int a) { a = 1; } //~ W0312

// Accepted.
int declared(int a);
int used(int a, int spare __attribute__((unused))) { return a; }
