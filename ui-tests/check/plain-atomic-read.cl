// options: -cl-std=CL2.0
void take(int a);

int f(global atomic_int *count) {
  int seen = *count; //~ W0414
  take(count[1]); //~ W0414

  // Accepted.
  return atomic_load(count) + sizeof *count;
}
