#define IGNORE(x) x + 0
int effect(void);

void f(int a, int *p, volatile int *v) {
  clamp(a, 0, 9); //~ W0416
  a + 1; //~ W0416
  *p++; //~ W0416

  // Accepted.
  (void)a;
  effect();
  a && effect();
  *v;
}
