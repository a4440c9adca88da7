void f(float4 a, float3 c, float2 d, float x) {
  x = d.z; //~ E0412
  x = c.s3; //~ E0412
  d = a.xg; //~ E0412
  x = a.X; //~ E0412
  d = a.low; //~ E0412
  a = a.xyzwx; //~ E0412

  // Accepted.
  a = (float4)(d.yx, c.hi).wzyx + d.xxyy;
  a.hi.x = (float8)(1).S7 + a.even.odd;
}
