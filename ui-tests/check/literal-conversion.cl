int f(int a, int2 v) {
  a = 0.5f; //~ W0404
  v = -1.5; //~ W0404
  char c = 300.0f; //~ W0404

  // Accepted.
  a = 2.0f;
  bool b = 0.5f;
  return (int)0.5f;
}
