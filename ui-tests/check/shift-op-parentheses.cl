#define PACK(a, b) a << 8 + b
void f(int a, int b) {
  a = a << 8 + b; //~ W0419
  a = a - 1 >> b; //~ W0419

  // Accepted.
  a = (a << 8) + (b << (b - 1));
  a = PACK(a, b);
}
