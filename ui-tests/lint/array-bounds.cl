struct packet { int head[2], tail[1]; };

int bounds(global struct packet *p) {
  int a[4] = {0}, *end = &a[4];
  a[4] = 1; //~ L0205
  a[-1] = p->head[2]; //~ L0205 L0205
  return p->tail[5] + sizeof a[9] + (0 ? a[9] : end[-1]);
}

int one_past_the_end(int4 q) {
  int rows[4][2] = {{0}}, *end = &rows[4][0];
  return end[-1] + q[4]; //~ L0205
}
