struct size { int width; };
void take(int a);

float4 f(float4 a, int4 b, float2 d, float x, struct size s) {
  a = b; //~ E0401
  x = a; //~ E0401
  a = d; //~ E0401
  d = a; //~ E0401
  a = (float4)(b.xy, d); //~ E0401
  int width = s; //~ E0401
  take(s); //~ E0401
  sampler_t wide = 1L; //~ E0401
  x = _Generic(x, int: 1, long: 2); //~ E0401

  // Accepted.
  a = x;
  x = b.x;
  a = convert_float4(b);
  struct size copy = s;
  x = _Generic(x, float: 1, default: 2);

  return b; //~ E0401
}
