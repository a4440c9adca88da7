enum axis { X, Y, Z };
struct pair { int first, second; };
void clear(int *p);

kernel void k(global int *v, image2d_t image, sampler_t a, sampler_t b, float x, int4 i, float4 f, enum axis along) {
  f = make_float4(x, x, x, x);
  x = convert_float_sat(1);
  x = clamp(x, 0.0, 1.0f);
  f = i * f;
  clear(v);
  write_imagef(image, (int2)(0), f);
  f = read_imagef(image, a, 1, 2);
  f = read_imagef(image, a, (uint2)(0));
  later();
  struct pair p = {1, 2}, two[2] = {p, p, [0].second = 3};
}

float4 choices(image2d_t image, sampler_t a, sampler_t b, enum axis along) {
  switch (along) { case X: case Z: break; }
  return read_imagef(image, along ? a : b, (int2)(0));
}
