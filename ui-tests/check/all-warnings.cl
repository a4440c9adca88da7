// options: -Wall -Wunused-parameter -Wsign-compare -Wlogical-op-parentheses -Wbitwise-op-parentheses
static int unused(void) { return 1; } //~ W0313
static constant int table[] = {1}; //~ W0310

int f(int a, uint b, int ignored) { //~ W0312
  int never, only_set, spare __attribute__((unused)); //~ W0310 W0311
  only_set = 1;
  a = a; //~ W0426
  a = a < a; //~ W0424
  a = a < b; //~ W0425
  a = a || b && 1; //~ W0421
  a = a | b & 15; //~ W0422
  if (a)
    a = 1;
    b = 2; //~ W0504
done: //~ W0314
  return a + b;
}
