int uninitialized(global int *v) {
  int total, never, itself, previous, either, filled[2], given;
  float4 parts;
  for (int i = 0; i < 4; i++) total += v[i]; //~ L0207
  itself = itself + 1; //~ L0207
  for (int i = 0; i < 4; i++) {
    if (i > 0) v[i] = previous;
    previous = v[i];
  }
  if (*v) either = 1; else either = 2;
  filled[0] = parts.x = 1;
  frexp(1.0f, &given);
  return never + either + filled[0] + given + parts.x; //~ L0207
}

int set_in_loops(int n) {
  int previous, next;
  do next = n--; while (next > 1);
  for (int i = 0; i < n; i++) previous = i ? previous + 1 : 0;
  return next;
}

int any_control_flow(global int *v) {
  int skipped, other, sums[4];
  if (v[0]) goto end;
  if (v[1]) other = 1; else v[2] = other; //~ L0207
  for (int i = 0; i < 4; i++) sums[i] += v[i]; //~ L0207
  return 0;
  skipped = 1;
end:
  return skipped; //~ L0207
}
