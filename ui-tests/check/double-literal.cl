// options: -cl-ext=-cl_khr_fp64
float4 f(float4 a) {
  a *= 0.1; //~ W0401
  a += 1e3; //~ W0401

  // Accepted.
  return a * 0.1f + 1;
}
