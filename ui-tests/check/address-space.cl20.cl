// options: -cl-std=CL2.0
local int shared; //~ E0312
private int own; //~ E0312
void f(void) {
  static local int tile; //~ E0312
  generic int anywhere; //~ E0312

  // Accepted.
  static int calls;
}
int counter;
global float total = 1;
