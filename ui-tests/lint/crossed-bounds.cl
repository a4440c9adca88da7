#define LOW 1.0f
#define HIGH 0.0f

float f(float x, int2 v, uint u, float limit) {
  x = clamp(x, LOW, HIGH); //~ L0214
  v = clamp(v, (int2)(0, 9), (int2)(5, 5)); //~ L0214
  u = clamp(u, (uint)-1, 1u); //~ L0214
  x = smoothstep(1.0f, 1.0f, x); //~ L0214

  // Accepted.
  if (LOW < HIGH) x = clamp(x, LOW, HIGH);
  return clamp(x, 1.0f, 1.0f) + clamp(x, 2.0f, limit) + smoothstep(0.0f, 1.0f, x) + clamp(v, -1, 1).x + u;
}
