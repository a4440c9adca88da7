typedef struct { float4 rows[4]; } float4x4; //~ W0304
typedef struct { float4 rows[4]; } matrix4x4;

int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); } //~ L0301
int odd(int n) { return n != 0 && even(n - 1); }
int depth(int n) { return n ? 1 + depth(n / 2) : 0; } //~ L0301

inline int plain(int x) { return x; } //~ L0302
inline int unused(int x) { return x; }
static inline int internal(int x) { return x; }
inline int external(int x) { return x; }
extern int external(int x);

kernel void k(global int *v, int4 q, int n) {
  v[0] = plain(even(n)) + internal(n) + external(n);
  v[1] = q[2]; //~ L0303
  v[2] = q[n]; //~ L0303
  v[3] = q[4]; //~ L0205
  if (n & 1) goto inside;
  while (n > 0) {
    v[n--] = 0;
  inside: //~ L0304
    if (v[n]) goto next;
    v[n] = 1;
  next:
    n--;
  }
}
