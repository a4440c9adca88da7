void escapes(int **out, int *global *shared, int *given) {
  int a[2];
  *out = &a[1]; //~ L0209
  *shared = a; //~ L0209
  *out = given;
}

void stays_inside(int **out, int n) {
  int *own;
  out = &own;
  *out = &n;
}
