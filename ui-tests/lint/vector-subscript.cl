int pick(int4 q, int n) {
  int fixed = q[2]; //~ L0303
  int chosen = q[n]; //~ L0303
  return fixed + chosen + q.s2;
}
