void f(int a, float x) {
  break; //~ E0502
  case 1: a = 0; //~ E0502
  switch (x) {} //~ E0407
  switch (a) {
  case 1 ... 4:
  case 3: //~ E0503
  case a: //~ E0326
    continue; //~ E0502
  default:
  default: //~ E0503
    break;
  }
  goto inside; //~ E0502
  a = ({ inside: 1; });
#pragma unroll //~ E0318
  if (a) return 1; //~ E0501
  __asm__("mov %0, 1" : "r"(a)); //~ E0504
}

int g(void) {
  return; //~ E0501
}

int nameless(void) __asm__(""); //~ E0318
