constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t unnormalized = CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST; //~ L0211
constant sampler_t never_used = CLK_ADDRESS_MIRRORED_REPEAT;

kernel void k(image2d_t image, sampler_t given, global float4 *f, global uint4 *u, int2 texel, float2 point) {
  const sampler_t both = CLK_FILTER_NEAREST | CLK_FILTER_LINEAR; //~ L0211
  const sampler_t own = CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
  u[0] = read_imageui(image, linear, point); //~ L0211
  f[0] = read_imagef(image, own, texel); //~ L0211
  f[1] = read_imagef(image, tiled, texel); //~ L0211
  f[2] = read_imagef(image, CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR, point); //~ L0211
  f[3] = read_imagef(image, unnormalized, point) + read_imagef(image, both, texel);

  // Accepted.
  f[4] = read_imagef(image, linear, point) + read_imagef(image, nearest, texel) + read_imagef(image, given, texel);
  u[1] = read_imageui(image, tiled, point) + read_imageui(image, texel);
  if (0) u[2] = read_imageui(image, linear, texel);
}
