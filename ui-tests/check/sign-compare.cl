// options: -Wsign-compare
void f(int a, uint b, uchar c) {
  a = a < b; //~ W0425
  a = get_global_id(0) >= a; //~ W0425

  // Accepted.
  a = a < c || b > 0 || a < (long)b;
}
