uint f(int a, uint u, int2 v) {
  a = mul24(a, 1 << 23); //~ L0215
  u = mad24(1664525u * 16, u, 1u); //~ L0215
  v = mul24(v, (int2)(1, -10000000)); //~ L0215

  // Accepted.
  a = mul24(a, -(1 << 23)) + mad24(a, 1000, 1 << 30) + v.x;
  return mul24(u, 0xffffffu) + a;
}
