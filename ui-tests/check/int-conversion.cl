void take(int a);

int *f(int a, int *p) {
  p = a; //~ E0404
  a = p; //~ E0404
  take(p); //~ E0404

  // Accepted.
  p = 0;
  p = (int *)(size_t)a;
  bool is_set = p;

  return 1; //~ E0404
}
