#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))

void commas(global float4 *v, float x) {
  v[0] = (1.0f, 2.0f, 3.0f, x); //~ L0201
  v[1] = (float4)((1, x)); //~ L0201
  v[2] = (x++, x);
}

void shifts(global ulong *v, uint x, uchar4 bytes) {
  v[0] = x << 32; //~ L0202
  x >>= -1; //~ L0202
  bytes <<= 8; //~ L0202
  v[1] = (ulong)x << 32 | bytes.x << 8 | ROTATE(x, 0);
  if (sizeof x == 8) v[2] = x << 40;
}

int masks(float4 v, int4 plain) {
  int4 above = v > 0.0f;
  if (above.x == 1) return 1; //~ L0203
  if (any(isnan(v) != (int4)(1))) return 2; //~ L0203
  if (above.y > 0) return 3; //~ L0203
  return above.x == -1 || plain.x == 1 || (v.x > 0.0f) == 1 || isnan(v.x) == 1;
}

struct packet { int head[2], tail[1]; };

int bounds(global struct packet *p) {
  int a[4] = {0}, *end = &a[4];
  a[4] = 1; //~ L0205
  a[-1] = p->head[2]; //~ L0205 L0205
  return get_local_id(3) + p->tail[5] + sizeof a[9] + (0 ? a[9] : end[-1]); //~ L0206
}

int uninitialized(global int *v) {
  int total, never, itself, previous, either, filled[2], given;
  float4 lanes;
  for (int i = 0; i < 4; i++) total += v[i]; //~ L0207
  itself = itself + 1; //~ L0207
  for (int i = 0; i < 4; i++) {
    if (i > 0) v[i] = previous;
    previous = v[i];
  }
  if (*v) either = 1; else either = 2;
  filled[0] = lanes.x = 1;
  frexp(1.0f, &given);
  return never + either + filled[0] + given + lanes.x; //~ L0207
}

int *escapes(int **out, int *global *shared, int *given) {
  int a[2], *inside = a + 1;
  *out = &a[1]; //~ L0209
  *shared = a; //~ L0209
  *out = given;
  if (*given) return &given[1];
  return inside; //~ L0208
}

int quiet(float4 v, int **out, int n) {
  bool truth = (v > 0.0f).x;
  uchar byte = (v > 0.0f).y;
  int rows[4][2] = {{0}}, *end = &rows[4][0], *own, previous, next;
  out = &own;
  *out = &n;
  do next = n--; while (next > 1);
  for (int i = 0; i < n; i++) previous = i ? previous + 1 : 0;
  return truth == true || byte > 0 || end[-1] || (sizeof n == 8 && n && n << 40);
}
