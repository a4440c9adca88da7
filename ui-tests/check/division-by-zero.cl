void f(int a, float x) {
  a = a / (1 / 2); //~ W0415
  a %= 0; //~ W0415

  // Accepted.
  x = x / 0.0f;
  a = sizeof(a / 0);
}
