struct size { int width; };

void scalars(int a, float x, int *p, float *q, global int *g, struct size s) {
  a = *a; //~ E0406
  a = x & 1; //~ E0406
  a = ~x; //~ E0406
  a = -s; //~ E0406
  a = p - q; //~ E0406
  p = p + p; //~ E0406
  a = p == g; //~ E0406
  a = s == s; //~ E0406

  // Accepted.
  a = !x + !p + (x && p) + (p - &a) + (p == 0);
}

void vectors(float4 a, int4 b, uchar4 c, float x) {
  a = a + b; //~ E0406
  a = a * 0.5; //~ E0406
  c = c + 1; //~ E0406
  x += a; //~ E0406
  a = a % 2; //~ E0406
  a++; //~ E0406
  b = 1 << b; //~ E0406

  // Accepted.
  a = a * 0.5f + 1;
  b = (b << c) + !a + (a && a);
  b++;
}

void images(image2d_t in, sampler_t sampler, int2 at) {
  in = in; //~ E0406
  at = at + in; //~ E0406
  // The name of the function is missing.
  at = (in, at); //~ E0406
  at = (sampler, at); //~ E0406
}
