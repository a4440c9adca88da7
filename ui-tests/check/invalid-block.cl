// options: -cl-std=CL2.0
void takes(int (^block)(void)); //~ E0324
typedef int ^not_a_function; //~ E0324

kernel void k(global int *v) {
  int (^unset)(void); //~ E0324
  int (^get)(void) = ^{ return v[0]; };
  void (^outer)(void) = ^{ get(); }; //~ E0324
  v[0] = v[1] ? get() : 0; //~ E0324

  // Accepted.
  int (^copy)(void) = get;
  v[1] = copy() + ^(int a) { return a + v[2]; }(1);
}
