// options: -Wall
int f(int a) {
  int set; //~ W0311
  float initialized = 0; //~ W0311
  set = a;
  initialized = 1;

  // Accepted.
  int read;
  read = a;
  return read;
}
