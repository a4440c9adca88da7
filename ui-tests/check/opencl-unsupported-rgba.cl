void f(float4 c) {
  c.x = c.r; //~ W0413
  c.xyz = c.bgr; //~ W0413

  // Accepted.
  c = c.wzyx + c.s0;
}
