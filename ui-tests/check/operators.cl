struct size { int width; const int height; };

int f(int a, float x, int *p, float *q, struct size s, struct size *t, const int c) {
  int list[2];
  c = 1; //~ E0408
  list = p; //~ E0408
  a + 1 = 2; //~ E0408
  s = *t; //~ E0408
  p = &(a + 1); //~ E0409
  p = q; //~ E0403
  p = a; //~ E0404
  a = p; //~ E0404
  a = s; //~ E0401
  p = (int *)x; //~ E0405
  a = *a; //~ E0406
  a = a[0]; //~ E0410
  a = p[x]; //~ E0410
  a = x & 1; //~ E0406
  a = p - q; //~ E0406
  a = s.widht; //~ E0411
  a = s->width; //~ E0411
  a = a.width; //~ E0411
  if (s) return 0; //~ E0407
  return 0 < a < 9; //~ E0419
}
