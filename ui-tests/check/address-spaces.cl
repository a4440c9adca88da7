const int limit = 4; //~ E0312
global int counter; //~ E0312
constant int unset; //~ E0325
global int result(void); //~ E0312
void by_value(global int a); //~ E0312
void both(global local int *a); //~ E0312

void helper(void) {
  local int tile[4]; //~ E0312
}

kernel void k(global int *v, constant int *table, local int *shared) {
  local int total = 0; //~ E0325
  constant int first = v[0]; //~ E0326
  global int plain; //~ E0312
  static int calls; //~ E0305
  if (v[0]) {
    local int inner[4]; //~ E0312
  }
  int *p = v; //~ E0402
  p = (int *)shared; //~ E0402
  table[0] = 1; //~ E0408
  v[0] = v == shared; //~ E0406
  global int *fine = v + 1, *also = 0;
}
