// options: -cl-std=CL2.0
void f(void) {
  atomic_int own = 0; //~ E0418
  atomic_float total = ATOMIC_VAR_INIT(1); //~ E0418

  // Accepted.
  static global atomic_int calls = ATOMIC_VAR_INIT(0);
}
global atomic_int count = 0;
