// options: -cl-std=CL1.1
int f(float x, float4 v, int a) {
  a = !x; //~ E0406
  a = x && a; //~ E0406
  a = any(v || v); //~ E0406

  // Accepted.
  return !a || x != 0;
}
