void commas(global float4 *v, float x) {
  v[0] = (1.0f, 2.0f, 3.0f, x); //~ L0201
  v[1] = (float4)((1, x)); //~ L0201
  v[2] = (x++, x);
}
