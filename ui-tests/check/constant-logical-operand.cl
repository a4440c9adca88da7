#define LEVEL 2
void f(int flags) {
  flags = flags && 4; //~ W0428
  flags = flags || 0x10; //~ W0428

  // Accepted.
  flags = flags && 1;
  flags = flags && LEVEL;
}
