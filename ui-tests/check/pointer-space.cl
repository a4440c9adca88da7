void clear(int *p);

kernel void k(global int *v, constant int *table, local int *shared) {
  int *p = v; //~ E0402
  p = (int *)shared; //~ E0402
  v = (global int *)table; //~ E0402
  clear(v); //~ E0402
  local int **indirect = &v; //~ E0402

  // Accepted.
  global int *next = v + 1, *none = 0;
  global float *other = (global float *)v;
  clear(p);
}
