// options: -Wall
static int one(void) { return 1; } //~ W0313
static int declared(void); //~ W0313

// Accepted.
static int two(void) { return 2; }
__attribute__((unused)) static int spare(void) { return 3; }
int exported(void) { return two(); }
