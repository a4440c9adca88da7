// options: -Wall
kernel void k(global const float *in, global float4 *out, global const uchar *bytes, int n) {
  size_t g = get_global_id(0);
  global const float *row = in + 4 * g;
  out[g] = *(global const float4 *)(in + g); //~ L0218
  out[g] += *(global const float4 *)&row[1]; //~ L0218
  out[g].x += (*(global const uchar4 *)(bytes + 3 * g + 4 * n)).x; //~ L0218

  // Accepted.
  out[g] += *(global const float4 *)row + *(global const float4 *)(in + (g << 2) - 8);
  out[g] += *(global const float4 *)(in + n) + *(global const float4 *)(in + g - g % 4);
  out[g].xy += *(global const float2 *)(row + 2) + vload2(0, in + g);
}
