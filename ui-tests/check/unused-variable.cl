// options: -Wall
static constant int table[] = {1}; //~ W0310
void f(void) {
  int never; //~ W0310
  for (int i = 0;;) {} //~ W0310
}

// Accepted.
constant int exported = 1;
int g(void) {
  int spare __attribute__((unused)), measured, discarded = 0;
  (void)discarded;
  return sizeof measured;
}
