void f(int a, float x) {
  break;
  case 1: a = 0;
  switch (x) {}
  switch (a) {
  case 1 ... 4:
  case 3:
  case a:
    continue;
  default:
  default:
    break;
  }
  goto inside;
  a = ({ inside: 1; });
#pragma unroll
  if (a) return 1;
  __asm__("mov %0, 1" : "r"(a));
}

int g(void) {
  return;
}
