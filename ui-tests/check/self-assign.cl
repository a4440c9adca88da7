// options: -Wall
#define TOUCH(x) x = x
void f(int a, float4 v) {
  a = a; //~ W0426
  v = (v); //~ W0426

  // Accepted.
  a += a;
  TOUCH(a);
}
