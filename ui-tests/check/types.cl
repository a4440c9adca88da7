unsigned float a(void);
int long char b(void);
const c(void);
restrict int d(void);
inline constant int e = 1;
int sum(int count, ...);
int main(void);
int next(void, int a);
int rows(void)[2];
int (*handler)(void);
struct flags { uint seen : 1; };
struct open { int rest[]; int last; };
struct self { struct self inner; };
struct placed { local int a; };
struct twice { int a; struct { int a; }; };
struct handles { image2d_t image; event_t event; };
typedef int byte __attribute__((mode(QI)));
typedef int odd __attribute__((aligned(3)));
constant int huge[1L << 40] = {1};
_Static_assert(sizeof(float3) == 12, "three floats");

void f(int n) {
  register int r;
  int negative[2 - 3];
  int window[n];
  struct later l;
  void nothing;
  enum { FIRST = n };
}
