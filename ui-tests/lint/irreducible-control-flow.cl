void enters(global int *v, int n) {
  if (n & 1) goto inside;
  while (n > 0) {
    v[n--] = 0;
  inside: //~ L0304
    v[n--] = 1;
  }
}

void stays_inside(global int *v, int n) {
  while (n > 0) {
    if (v[n]) goto next;
    v[n] = 1;
  next:
    n--;
  }
}
