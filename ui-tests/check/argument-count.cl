int add(int a, int b);
int none();

void f(int a) {
  add(1); //~ E0415
  add(1, 2, 3); //~ E0415
  none(1); //~ E0415
  printf(); //~ E0415
  a = __builtin_expect(a); //~ E0415

  // Accepted.
  printf("%d %d\n", add(1, 2), none());
}
