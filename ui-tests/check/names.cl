typedef int count;
typedef int count;
typedef float count;
constant int step = 1;
struct point { int x, y; };
union point both;
int twice(int a);
float twice(float a);
int once(void) { return 1; }
int once(void) { return 2; }
int shown(void);
static int shown(void);

kernel void k(global float *v, int n) {
  int total = 0, total = 1;
  float n;
  flaot4 a = 0;
  point p;
  v[get_globl_id(0)] = totl;
  v[1] = totl + WIDTH;
  v[2] = get_work_dim;
  v[3] = CLK_LOCAL_MEM_FENSE;
  goto finsh;
finish:
finish:
  return;
}
