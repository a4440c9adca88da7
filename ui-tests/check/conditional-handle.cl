float4 f(image2d_t image, image2d_t other, sampler_t a, sampler_t b, int first) {
  float4 sum = read_imagef(image, first ? a : b, (int2)(0)); //~ W0431
  sum += read_imagef(first ? image : other, a, (int2)(0)); //~ W0431

  // Accepted.
  return first ? read_imagef(image, a, (int2)(0)) : sum;
}
