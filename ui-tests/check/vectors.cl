void f(float4 a, int4 b, uchar4 c, float2 d, float x, global float4 *p) {
  a = b; //~ E0401
  x = a; //~ E0401
  a = d; //~ E0401
  a = (float4)b; //~ E0405
  a = (float4)(b + 1); //~ E0405
  a = a + b; //~ E0406
  a = a * 0.5; //~ E0406
  c = c + 1; //~ E0406
  x += a; //~ E0406
  a = a % 2; //~ E0406
  a++; //~ E0406
  b = 1 << b; //~ E0406
  a = (float4)(x, x, x); //~ E0413
  a = (float4)(d, d, x); //~ E0413
  a = (float4)(b.xy, d); //~ E0401
  x = d.z; //~ E0412
  d = a.xg; //~ E0412
  x = a.X; //~ E0412
  d = a.low; //~ E0412
  a = a.xyzwx; //~ E0412
  a.xx = d; //~ E0408
  float *lane = &a.x; //~ E0409
  x = p.x; //~ E0411
  if (a > 0) return; //~ E0407
  a = a ? a : a; //~ E0407
  a = c ? a : a; //~ E0407
  x = x ? 1 : 2; //~ E0407
  x = as_float(d); //~ E0405
  x = a.r; //~ W0413

  // These are fine.
  a = b > 0 ? a : x;
  a = (float4)(d.yx, (float2)(1)).wzyx + 1;
  b = (b << c) + !a;
  a.hi.x = (float8)(1).s7 + p->w;
}

void part_of_twice(global int4 *p) { p->xx[0] = 1; } //~ E0408
