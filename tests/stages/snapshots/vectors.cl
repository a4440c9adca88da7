float4 literal(float2 v, float x) { return (float4)(1, v, x); }

float4 private_swizzle(float4 v) {
    v.xz = v.wy;
    return v;
}

void shared_swizzle(global float4 *p, float2 v) { p->wx = v; }
int2 comparison(float2 a, float2 b) { return a < b; }
float2 conditional(int2 mask, float2 a, float2 b) { return mask ? a : b; }
int4 reinterpreted(float3 v) { return as_int4(v); }
