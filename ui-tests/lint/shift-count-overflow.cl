#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))

void shifts(global ulong *v, uint x, uchar4 bytes) {
  v[0] = x << 32; //~ L0202
  x >>= -1; //~ L0202
  bytes <<= 8; //~ L0202
  v[1] = (ulong)x << 32 | bytes.x << 8 | ROTATE(x, 0);
  if (sizeof x == 8) v[2] = x << 40;
}

int never_shifts(int n) { return sizeof n == 8 && n && n << 40; }
