// options: -Wall -Wunused-parameter -Wsign-compare -Wlogical-op-parentheses -Wbitwise-op-parentheses
static int unused(void) { return 1; }
static constant int table[] = {1};

int f(int a, uint b, int ignored) {
  int never, only_set, spare __attribute__((unused));
  only_set = 1;
  a = a;
  a = a < a;
  a = a < b;
  a = a || b && 1;
  a = a | b & 15;
  if (a)
    a = 1;
    b = 2;
done:
  return a + b;
}
