struct size { int width; const int height; };

int f(int a, float x, int *p, float *q, struct size s, struct size *t, const int c) {
  int list[2];
  c = 1;
  list = p;
  a + 1 = 2;
  s = *t;
  p = &(a + 1);
  p = q;
  p = a;
  a = p;
  a = s;
  p = (int *)x;
  a = *a;
  a = a[0];
  a = p[x];
  a = x & 1;
  a = p - q;
  a = s.widht;
  a = s->width;
  a = a.width;
  if (s) return 0;
  return 0 < a < 9;
}
