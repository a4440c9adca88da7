constant float4 few = {1, 2}; //~ E0413

void f(float4 a, float2 d, float x) {
  a = (float4)(x, x, x); //~ E0413
  a = (float4)(d, d, x); //~ E0413

  // Accepted.
  a = (float4)(x) + (float4)(x, d, 1) + (float4){d, d};
}
