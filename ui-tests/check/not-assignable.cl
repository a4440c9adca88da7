struct size { int width; const int height; };

void f(int a, int *p, struct size s, const int c, constant int *table, float4 v, global int4 *g) {
  int list[2];
  c = 1; //~ E0408
  c++; //~ E0408
  list = p; //~ E0408
  a + 1 = 2; //~ E0408
  (int)a = 2; //~ E0408
  s = s; //~ E0408
  table[0] = 1; //~ E0408
  v.xx = v.yz; //~ E0408
  g->xx[0] = 1; //~ E0408

  // Accepted.
  s.width = list[0] = (a) = c;
  v.yx = v.xx;
  table++;
}
