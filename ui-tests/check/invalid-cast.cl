struct size { int width; };
union either { int a; float b; };

void f(float4 a, int4 b, float2 d, float x, int *p, struct size s) {
  a = (float4)b; //~ E0405
  a = (float4)(b + 1); //~ E0405
  x = (float)d; //~ E0405
  p = (int *)x; //~ E0405
  x = (float)p; //~ E0405
  s = (struct size)1; //~ E0405
  x = as_float(d); //~ E0405
  d = __builtin_convertvector(b, float2); //~ E0405

  // Accepted.
  a = (float4)x + as_float4(b) + __builtin_convertvector(b, float4);
  d = as_float2((size_t)p);
  union either e = (union either)x;
  (void)s;
}
