float f(float x, float4 v, uint random, double d) {
  x = 16777217; //~ W0432
  x += random / (float)1 / UINT_MAX; //~ W0432
  v *= (1 << 30) + 1; //~ W0432
  x = x < INT_MAX ? x : 0; //~ W0432

  // Accepted.
  x = x * 16777216 + (1 << 30) + (float)UINT_MAX + d * UINT_MAX;
  return x + v.x;
}
