// Each assertion holds. They test layout, the types of expressions, and constant folding.
#define HOLDS(condition) _Static_assert(condition, #condition)
#define SAME(expression, type) HOLDS(__builtin_types_compatible_p(__typeof__(expression), type))

struct padded { char a; float3 b; short c; };
struct __attribute__((packed)) tight { char a; int b; short c __attribute__((aligned(2))); };
typedef struct { char a; } __attribute__((aligned(32))) wide;
union either { char a[5]; int b; };
struct anonymous { int a; union { short b; long c; }; };
#pragma pack(2)
struct capped { char a; long b; };
#pragma pack()
enum big { LARGE = 1L << 40 };

HOLDS(sizeof(struct padded) == 48 && __builtin_offsetof(struct padded, c) == 32);
HOLDS(sizeof(struct tight) == 8 && __builtin_offsetof(struct tight, b) == 1);
HOLDS(sizeof(wide) == 32 && _Alignof(wide) == 32);
HOLDS(sizeof(union either) == 8 && sizeof(struct capped) == 10 && sizeof(enum big) == 8);
HOLDS(__builtin_offsetof(struct anonymous, c) == 8);
HOLDS(vec_step(int3) == 4 && sizeof(uchar3) == 4 && sizeof "abc" == 4);
HOLDS(1 << 33 == 2 && -7 / 2 == -3 && -7 % 2 == -1 && -1 >> 1 == -1 && (uchar)300 == 44 && -1 > 0u);
HOLDS((0 && 1 / (1 - 1 + 1)) == 0 && (3 ?: 4) == 3 && (int)2.9f == 2);

void f(uchar a, uint b, long c, float4 v, double2 w, uchar4 u) {
  SAME(a + a, int);
  SAME(b + c, long);
  SAME(a << c, int);
  SAME(v < v, int4);
  SAME(!w, long2);
  SAME(-u, uchar4);
  SAME(v.lo, float2);
  SAME(4294967295, long);
  SAME(0xffffffff, uint);
}

enum wide_values { HIGH = 0x80000000, LOW = 1 };
struct __attribute__((packed)) early;
struct early { char a; int b; };
HOLDS(LOW - 2 > 0 && sizeof(LARGE) == 8 && sizeof(struct early) == 5);
HOLDS(__builtin_clz(8) == 28 && __builtin_ctz(8) == 3 && __builtin_bswap32(0x01020304) == 0x04030201);

void packed_inside(void) {
  struct before { char a; int b; };
#pragma pack(push, 1)
  struct within { char a; int b; };
#pragma pack(pop)
  struct after { char a; int b; };
  HOLDS(sizeof(struct before) == 8 && sizeof(struct within) == 5 && sizeof(struct after) == 8);
}

constant int4 components = (int4)(1, 2, 3, 4);
HOLDS(components[2] == 3);

// Inside its braces, an enumerator that no `int` holds has the type of its expression, or of the one before.
enum { IS_LONG = 0x80000000L, NEGATED = -IS_LONG, AFTER_LONG = sizeof(IS_LONG) };
enum { LAST_INT = 0x7fffffff, WIDENED, IS_SIGNED = -WIDENED < 0 };
enum { LAST_UINT = 0xffffffff, WIDENED_TOO, IS_UNSIGNED = -WIDENED_TOO > 0 };
enum { LAST_ULONG = 0xffffffffffffffff, WRAPPED }; //~ W0316
HOLDS(NEGATED == -0x80000000L && AFTER_LONG == 8 && IS_SIGNED && IS_UNSIGNED && LAST_ULONG > 0);
// Unlike clang: there is no 128-bit integer type to widen to.
HOLDS(WRAPPED == 0);

struct as_it_is { char a; _Alignas(0) short b; };
HOLDS(sizeof(struct as_it_is) == 4);

struct later { char a, __attribute__((aligned(4))) b, c; };
HOLDS(__builtin_offsetof(struct later, b) == 4 && __builtin_offsetof(struct later, c) == 5);
