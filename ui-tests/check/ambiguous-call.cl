__attribute__((overloadable)) int pick(int a);
__attribute__((overloadable)) int pick(uint a);

void f(float x, int a) {
  x = max(get_global_id(0), 1); //~ E0417
  x = sqrt(2); //~ E0417
  x = clamp(x, 0.0, 1.0f); //~ E0417
  a = pick(1.0f); //~ E0417

  // Accepted.
  a = pick((char)1) + max(a, 1) + min(x, 1.0f);
}
