typedef int count;
typedef int count;
typedef float count; //~ E0303
constant int step = 1; //~ E0303
struct point { int x, y; };
union point both; //~ E0304
int twice(int a);
float twice(float a); //~ E0304
int once(void) { return 1; }
int once(void) { return 2; } //~ E0303
int shown(void);
static int shown(void); //~ E0304

kernel void k(global float *v, int n) {
  int total = 0, total = 1; //~ E0303
  float n; //~ E0303
  flaot4 a = 0; //~ E0302
  point p; //~ E0302
  v[get_globl_id(0)] = totl; //~ E0301 E0301
  v[1] = totl + WIDTH; //~ E0301
  v[2] = get_work_dim; //~ E0323
  v[3] = CLK_LOCAL_MEM_FENSE; //~ E0301
  goto finsh; //~ E0301
finish:
finish: //~ E0303
  return;
}

void long4(void); //~ E0303

#define SCALED(x) ((x) * scael)
int g(int scale) {
  vertex *first = 0; //~ E0302
  return first->x + SCALED(1); //~ E0301
}

int h(int scale) {
  return SCALED(2);
}

// What a parameter list declares lasts to the end of the body.
int is_on(enum state { OFF, ON } given, struct hidden *p) {
  enum state wanted = ON;
  struct hidden *q = p;
  return given == wanted && q;
}
int is_off(int given) { return given == OFF; } //~ E0301

// A function and a variable share one symbol, whichever scopes declare them.
void declares(void) { int inner(void); }
constant int inner = 1; //~ E0303
