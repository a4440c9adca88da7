#define SCALED(x) ((x) * scael)
typedef int count;

kernel void misspelled(global float *v, int total) {
  v[get_globl_id(0)] = totl; //~ E0301 E0301
  // A name is reported once in a function.
  v[1] = totl + WIDTH; //~ E0301
  v[2] = CLK_LOCAL_MEM_FENSE; //~ E0301
  goto finsh; //~ E0301
finish:
  return;
}

kernel void other(global float4 *v, float x) {
  v[0] = make_float4(x, x, x, x); //~ E0301
  x = convert_float_sat(1); //~ E0301
  later(); //~ E0301
  x = 1 + __builtin_unheard_of(x); //~ E0301
}

int in_macro(int scale) { return SCALED(1); } //~ E0301
// Unlike clang: the same error in a macro's body is reported at its first use only.
int again(int scale) { return SCALED(2); }

// What a parameter list declares is in scope until the end of the body.
int is_on(enum state { OFF, ON } given, struct hidden *p) {
  enum state wanted = ON;
  struct hidden *q = p;
  return given == wanted && q;
}
int is_off(int given) { return given == OFF; } //~ E0301

// Accepted.
constant char *name(void) { return __func__; }
int forward(int a) { goto end; end: return a; }
