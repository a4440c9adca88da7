void f(float4 a, int4 b, uchar4 c, float2 d, float x, global float4 *p) {
  a = b;
  x = a;
  a = d;
  a = (float4)b;
  a = (float4)(b + 1);
  a = a + b;
  a = a * 0.5;
  c = c + 1;
  x += a;
  a = a % 2;
  a++;
  b = 1 << b;
  a = (float4)(x, x, x);
  a = (float4)(d, d, x);
  a = (float4)(b.xy, d);
  x = d.z;
  d = a.xg;
  x = a.X;
  d = a.low;
  a = a.xyzwx;
  a.xx = d;
  float *lane = &a.x;
  x = p.x;
  if (a > 0) return;
  a = a ? a : a;
  a = c ? a : a;
  x = x ? 1 : 2;
  x = as_float(d);
  x = a.r;

  // These are fine.
  a = b > 0 ? a : x;
  a = (float4)(d.yx, (float2)(1)).wzyx + 1;
  b = (b << c) + !a;
  a.hi.x = (float8)(1).s7 + p->w;
}
