const int limit = 4;
global int counter;
constant int unset;
global int result(void);
void by_value(global int a);
void both(global local int *a);

void helper(void) {
  local int tile[4];
}

kernel void k(global int *v, constant int *table, local int *shared) {
  local int total = 0;
  constant int first = v[0];
  global int plain;
  static int calls;
  if (v[0]) {
    local int inner[4];
  }
  int *p = v;
  p = (int *)shared;
  table[0] = 1;
  v[0] = v == shared;
  global int *fine = v + 1, *also = 0;
}
