// options: -Wall
#define IS_NEGATIVE(x) ((x) < 0)
#define FIRST 0

int f(uint u, uchar c, int i, global int *v) {
  size_t left = get_global_id(0) - 1;
  i += left < 0; //~ L0217
  i += 0 > c; //~ L0217
  for (uint n = u; n >= 0; n--) v[n] = 0; //~ L0217

  // Accepted.
  i += IS_NEGATIVE(u) + (u < FIRST) + (u >= 0 && u < 9) + (u <= 0);
  return i < 0 || (int)u < 0 || c - 1 < 0;
}
