const int limit = 4; //~ E0312
global int counter; //~ E0312
global int result(void); //~ E0312
void by_value(global int a); //~ E0312
void both(global local int *a); //~ E0312
struct placed { local int a; }; //~ E0312

void helper(void) {
  local int tile[4]; //~ E0312
  constant int one = 1; //~ E0312
}

kernel void k(global int *v) {
  global int plain; //~ E0312
  if (v[0]) {
    local int inner[4]; //~ E0312
  }

  // Accepted.
  local int tile[4];
  constant int one = 1;
  private int own;
  global int *local shared;
}
constant int fine = 1;
void arrays(global int a[], private int b);
