int f(float x, float4 v, int a, bool b) {
  int is_small = x < 1;
  a += any(x < 0); //~ L0212
  a += all(isnan(x) || a); //~ L0212
  a += any(is_small | !a); //~ L0212
  a += all(b); //~ L0212

  // Accepted.
  return any(v < 0) + all(a) + any(-is_small) + any((v < 0).x);
}
