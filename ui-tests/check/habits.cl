enum axis { X, Y, Z };
struct pair { int first, second; };
void clear(int *p);

kernel void k(global int *v, image2d_t image, sampler_t a, sampler_t b, float x, int4 i, float4 f, enum axis along) {
  f = make_float4(x, x, x, x); //~ E0301
  x = convert_float_sat(1); //~ E0301
  x = clamp(x, 0.0, 1.0f); //~ E0417
  f = i * f; //~ E0406
  clear(v); //~ E0402
  write_imagef(image, (int2)(0), f); //~ E0416
  f = read_imagef(image, a, 1, 2); //~ E0416
  f = read_imagef(image, a, (uint2)(0)); //~ E0416
  later(); //~ E0301
  struct pair p = {1, 2}, two[2] = {p, p, [0].second = 3}; //~ E0307
}

float4 choices(image2d_t image, sampler_t a, sampler_t b, enum axis along) {
  switch (along) { case X: case Z: break; } //~ W0505
  return read_imagef(image, along ? a : b, (int2)(0)); //~ W0431
}
