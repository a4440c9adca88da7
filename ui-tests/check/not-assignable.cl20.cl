// options: -cl-std=CL2.0
void f(int a, int *p) {
  ^{ a = 1; }(); //~ E0408

  // Accepted.
  ^{ *p = a; }();
}
