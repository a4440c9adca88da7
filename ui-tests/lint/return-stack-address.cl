int *escapes(int *given) {
  int a[2], *inside = a + 1;
  if (*given) return &given[1];
  return inside; //~ L0208
}
