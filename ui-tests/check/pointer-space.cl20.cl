// options: -cl-std=CL2.0
void f(global int *v, constant int *table, int *any) {
  any = table; //~ E0402
  any = (int *)table; //~ E0402
  v = any; //~ E0402

  // Accepted.
  any = v;
  v = (global int *)any;
  v = to_global(any);
}
