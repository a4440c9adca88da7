unsigned float a(void); //~ E0310
int long char b(void); //~ E0310
const c(void); //~ E0310
restrict int d(void); //~ E0311
inline constant int e = 1; //~ E0311
int sum(int count, ...); //~ E0319
int main(void); //~ E0319
int next(void, int a); //~ E0320
int rows(void)[2]; //~ E0319
int (*handler)(void); //~ E0323
struct flags { uint seen : 1; }; //~ E0317
struct open { int rest[]; int last; }; //~ E0317
struct self { struct self inner; }; //~ E0315
struct placed { local int a; }; //~ E0312
struct twice { int a; struct { int a; }; }; //~ E0303
struct handles { image2d_t image; event_t event; }; //~ E0314 E0314
typedef int byte __attribute__((mode(QI))); //~ E0307
typedef int odd __attribute__((aligned(3))); //~ E0318
constant int huge[1L << 40] = {1}; //~ E0308
_Static_assert(sizeof(float3) == 12, "three floats"); //~ E0327

kernel void unshared(__attribute__((nosvm)) global int *v); //~ E0305

void f(int n) {
  register int r; //~ E0311
  int negative[2 - 3]; //~ E0316
  int window[n]; //~ E0326
  struct later l; //~ E0315
  void nothing; //~ E0315
  enum { FIRST = n }; //~ E0326
}

typedef void defined(void) {} //~ E0311

typedef struct { int a; } spaced __attribute__((aligned(16)));
constant spaced neighbours[2] = {{1}, {2}}; //~ E0316

void two_types(image1d_t image3d_t); //~ E0311
