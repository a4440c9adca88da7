float4 f(float4 a, float4 b, int4 flags, float x, bool on) {
  const int4 odd = flags & 1;
  a = select(a, b, (int4)(0, 1, 0, 1)); //~ L0213
  a = select(a, b, (int4)(x > 0)); //~ L0213
  a = select(a, b, (int4)(a.x > 0, a.y > 0, a.z > 0, !on)); //~ L0213
  a = odd ? a : b; //~ L0213

  // Accepted.
  a = select(a, b, (int4)(0, -1, 0, -1)) + select(a, b, (uint4)(0x80000000)) + select(a, b, (int4)(0));
  a = select(a, b, odd != 0) + select(a, b, (int4)on) + select(a, b, flags & INT_MIN) + (flags ? a : b);
  return a * select(1.0f, 2.0f, x > 0);
}
