// options: -Wall
uint f(uint a, uint b, uchar4 c, uchar4 d, int i) {
  size_t difference = get_global_id(0) - a;
  a = abs(a - b); //~ L0216
  a += abs(c - d).x; //~ L0216
  a += abs(difference); //~ L0216

  // Accepted.
  return abs_diff(a, b) + abs(c.x - d.x) + abs(i - 1) + abs((int)(a - b));
}
